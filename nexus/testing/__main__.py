"""`python -m nexus.testing`: serve a `LocalNexus` until interrupted."""

import argparse
import contextlib
import sys
import time


def main() -> None:
    """Start the server and print its settings as environment variables."""
    parser = argparse.ArgumentParser(
        prog="python -m nexus.testing", description="Serve a local Nexus API on 127.0.0.1."
    )
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    port = parser.parse_args().port

    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        try:
            from nexus.testing import LocalNexus

            server = stack.enter_context(LocalNexus(port=port))
        except (ImportError, OSError, ValueError) as error:
            parser.exit(1, f"Cannot start the server: {error}\n")
        sys.stdout.write(
            f"NEXUS_BASE_URL={server.url}\n"
            f"NEXUS_API_KEY={server.api_key}\n"
            f"NEXUS_DEPLOYMENT_ID={server.deployment_id}\n"
            f"NEXUS_AGENT_ID={server.agent_id}\n"
        )
        sys.stdout.flush()
        while True:
            # A signal that is delivered to the server's thread does not interrupt a sleep in this
            # one, so sleep in short steps.
            time.sleep(1)


if __name__ == "__main__":
    main()
