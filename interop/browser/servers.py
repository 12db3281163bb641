"""The example apps under production servers."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path

import requests

EXAMPLE = Path(__file__).parents[2] / "examples" / "web"

_GUNICORN = "gunicorn --workers 2 --threads {threads} --graceful-timeout 1 --no-control-socket"
COMMANDS = {
    "flask": _GUNICORN + " --bind fd://{fd} flask_app:app",
    "django-wsgi": _GUNICORN + " --bind fd://{fd} django.core.wsgi:get_wsgi_application()",
    "django-asgi": "uvicorn --fd {fd} --timeout-graceful-shutdown 1 --lifespan off "
    "--factory django.core.asgi:get_asgi_application",
}


def environment(**settings):
    """The machine's environment, less any real key, host or proxy."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("NEXUS_") and not name.lower().endswith("_proxy")
    }
    return {**inherited, **settings}


@contextlib.contextmanager
def running(arguments, **options):
    """A Python process, for as long as the block lasts."""
    with subprocess.Popen([sys.executable, *arguments], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def serving(name, nexus, *, threads=8):
    """Gives the URL of an example that talks to `nexus`."""
    env = environment(
        NEXUS_BASE_URL=nexus.url,
        NEXUS_API_KEY=nexus.api_key,
        NEXUS_DEPLOYMENT_ID=nexus.deployment_id,
        SECRET_KEY="test",
        DJANGO_SETTINGS_MODULE="django_app.settings",
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        fd, url = listener.fileno(), f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = COMMANDS[name].format(fd=fd, threads=threads).split()
        with running(["-m", *command], cwd=EXAMPLE, env=env, pass_fds=[fd]):
            with requests.Session() as session:
                session.trust_env = False
                session.get(url, timeout=60).raise_for_status()
            yield url
