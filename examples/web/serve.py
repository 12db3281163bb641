"""Build the chat page and serve it: `python examples/web/serve.py flask`, or `django`.

The agent is a local stand-in, unless NEXUS_DEPLOYMENT_ID is set: then the app talks to that
deployment with NEXUS_API_KEY.
"""

import argparse
import contextlib
import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).parent / "page"
ANSWERS = [
    "I am a stand-in for your agent, so my lines are scripted, but they take the same route as a "
    "real answer: from Nexus, through your backend, to this page, a word at a time.\n\n"
    "Reload the page while I am still writing. The turn goes on without you, and the answer comes "
    "back whole.",
    "This time, press Stop. Closing the tab would not end my turn, because a reload looks just the "
    "same to the server. So the button posts to a route of its own, and the turn ends where it has "
    "got to. If you can read this far, you were too polite.",
    "You can attach files too. The backend uploads them, and passes their ids on with your "
    "message. To talk to a real agent, set NEXUS_API_KEY and NEXUS_DEPLOYMENT_ID, and start the "
    "app again.",
]


def build_page() -> None:
    """Bundle the page into `page/dist`."""
    if (npm := shutil.which("npm")) is None:
        raise SystemExit("The page is built with npm: install Node.js 20 or newer.")
    if not (PAGE / "node_modules").exists():
        subprocess.run([npm, "ci"], cwd=PAGE, check=True)
    subprocess.run([npm, "run", "--silent", "build"], cwd=PAGE, check=True)


@contextlib.contextmanager
def local_agent() -> Iterator[None]:
    """Point the environment at a local server that answers slowly enough to watch."""
    from nexus.testing import LocalNexus

    with LocalNexus() as server:
        for answer in ANSWERS * 50:
            server.reply(answer, delay=0.1)
        os.environ["NEXUS_BASE_URL"] = server.url
        os.environ["NEXUS_API_KEY"] = server.api_key
        os.environ["NEXUS_DEPLOYMENT_ID"] = server.deployment_id
        yield


def run_flask(port: int) -> None:
    from flask_app import app

    app.run("127.0.0.1", port)


def run_django(port: int) -> None:
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "django_app.settings"
    execute_from_command_line(["django", "migrate"])
    execute_from_command_line(["django", "runserver", "--noreload", f"127.0.0.1:{port}"])


def main() -> None:
    runners = {"flask": run_flask, "django": run_django}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=runners)
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()

    build_page()
    os.environ.setdefault("SECRET_KEY", secrets.token_hex())
    with contextlib.nullcontext() if os.environ.get("NEXUS_DEPLOYMENT_ID") else local_agent():
        runners[arguments.framework](arguments.port)


if __name__ == "__main__":
    main()
