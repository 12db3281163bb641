"""Build the chat page and serve it: `python examples/web/serve.py flask`, `django` or `fastapi`.

The agent is a local stand-in, unless NEXUS_DEPLOYMENT_ID is set: then the app talks to that
deployment with NEXUS_API_KEY. Chats are kept in an SQLite file beside this script, or in the file
that CHAT_DATABASE names.
"""

import argparse
import contextlib
import itertools
import logging
import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = HERE / "page"
ANSWERS = [
    """\
I am a **stand-in** for your agent. My answers are scripted, but they take the same route as real \
ones: from Nexus, through your backend, to this page.

| Try this | What happens |
|---|---|
| Reload while I write | The answer comes back whole |
| Press Stop | The turn ends, and is marked as stopped |
| Attach an `.exe` file | It is refused, and your message is kept |
| Restart the server | Your chats are still here |""",
    """\
To talk to a real agent, start the example with your key and a deployment:

```sh
export NEXUS_API_KEY=...
export NEXUS_DEPLOYMENT_ID=...
```

Neither of them reaches the browser.""",
    """\
To make this page your own:

1. Copy `examples/web/page`, and the app for your framework.
2. Replace `anonymous=True` with `user=`, so that chats follow a user to every device.
3. Put your quota in `before_turn`, in `hooks.py`.""",
]


def build_page() -> None:
    """Bundle the page into `page/dist`."""
    if (npm := shutil.which("npm")) is None:
        raise SystemExit("The page is built with npm: install Node.js 20 or newer.")
    installed, locked = PAGE / "node_modules", PAGE / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < locked.stat().st_mtime:
        subprocess.run([npm, "ci"], cwd=PAGE, check=True)
    subprocess.run([npm, "run", "--silent", "build"], cwd=PAGE, check=True)


@contextlib.contextmanager
def local_agent() -> Iterator[None]:
    """Point the environment at a local server that answers slowly enough to watch.

    It forgets its chats when it stops. The app's database still has them, and the routes start a
    new chat in Nexus for one that Nexus no longer has, so an old chat goes on after a restart.
    """
    from nexus.testing import LocalNexus

    answers = itertools.cycle(ANSWERS)
    with LocalNexus() as server:
        server.reply(lambda text: next(answers), delay=0.08)
        os.environ["NEXUS_BASE_URL"] = server.url
        os.environ["NEXUS_API_KEY"] = server.api_key
        os.environ["NEXUS_DEPLOYMENT_ID"] = server.deployment_id
        os.environ["no_proxy"] = "127.0.0.1"  # a proxy could not reach it
        yield


def run_flask(port: int) -> None:
    from flask_app import app

    app.run("127.0.0.1", port)


def run_django(port: int) -> None:
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "django_app.settings"
    os.environ.setdefault("SECRET_KEY", secrets.token_hex())
    execute_from_command_line(["django", "migrate", "--verbosity", "0"])
    execute_from_command_line(["django", "runserver", "--noreload", f"127.0.0.1:{port}"])


def run_fastapi(port: int) -> None:
    import uvicorn

    uvicorn.run("fastapi_app:app", host="127.0.0.1", port=port)


def main() -> None:
    runners = {"flask": run_flask, "django": run_django, "fastapi": run_fastapi}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=runners)
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()

    build_page()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("chat").setLevel(logging.INFO)
    os.environ.setdefault("CHAT_DATABASE", str(HERE / f"{arguments.framework}.sqlite3"))
    with contextlib.nullcontext() if os.environ.get("NEXUS_DEPLOYMENT_ID") else local_agent():
        runners[arguments.framework](arguments.port)


if __name__ == "__main__":
    main()
