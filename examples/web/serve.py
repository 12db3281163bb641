"""Build the chat page and serve it: `python examples/web/serve.py flask`, `django` or `fastapi`.

The agent is a local stand-in, unless NEXUS_DEPLOYMENT_ID is set: then the app talks to that
deployment with NEXUS_API_KEY. Chats are kept in an SQLite file beside this script, or in the file
that CHAT_DATABASE names.
"""

import argparse
import contextlib
import logging
import os
import secrets
import shutil
import subprocess
from pathlib import Path

from stand_in import local_nexus

HERE = Path(__file__).resolve().parent
PAGE = HERE / "page"


def build_page() -> None:
    """Bundle the page into `page/dist`."""
    if (npm := shutil.which("npm")) is None:
        raise SystemExit("The page is built with npm: install Node.js 20 or newer.")
    installed, locked = PAGE / "node_modules", PAGE / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < locked.stat().st_mtime:
        subprocess.run([npm, "ci"], cwd=PAGE, check=True)
    subprocess.run([npm, "run", "--silent", "build"], cwd=PAGE, check=True)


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
    with contextlib.nullcontext() if os.environ.get("NEXUS_DEPLOYMENT_ID") else local_nexus():
        runners[arguments.framework](arguments.port)


if __name__ == "__main__":
    main()
