"""The example apps, under production servers and as `serve.py` starts them."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from interop.browser.proxy import Proxy
from tests.web.visitor import Visitor, wait_until

EXAMPLE = Path(__file__).parents[2] / "examples" / "web"

_GUNICORN = "gunicorn --bind fd://{fd} --threads {threads} --graceful-timeout 1 --no-control-socket"
_UVICORN = "uvicorn --fd {fd} --timeout-graceful-shutdown 1 --no-access-log"
COMMANDS = {
    "flask": _GUNICORN + " flask_app:app",
    "django-wsgi": _GUNICORN + " django.core.wsgi:get_wsgi_application()",
    "django-asgi": _UVICORN + " --lifespan off --factory django.core.asgi:get_asgi_application",
    "fastapi": _UVICORN + " fastapi_app:app",
}


def environment(**settings):
    """The machine's environment, less any real key, host or proxy."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("NEXUS_") and not name.lower().endswith("_proxy")
    }
    return {**inherited, **settings}


def settings_for(nexus):
    return {
        "NEXUS_BASE_URL": nexus.url,
        "NEXUS_API_KEY": nexus.api_key,
        "NEXUS_DEPLOYMENT_ID": nexus.deployment_id,
    }


@contextlib.contextmanager
def running(arguments, **options):
    """A Python process, for as long as the block lasts."""
    with subprocess.Popen([sys.executable, *arguments], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def workers(name, nexus, *, count=1, threads=8, latency=0.0):
    """The URLs of processes that serve an example from one database.

    Each of their requests to `nexus` takes `latency` seconds longer.
    """
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        env = environment(
            **settings_for(nexus),
            CHAT_DATABASE=f"{folder}/chats.sqlite3",
            SECRET_KEY="test",
            DJANGO_SETTINGS_MODULE="django_app.settings",
        )
        if latency:
            env["NEXUS_BASE_URL"] = stack.enter_context(Proxy(nexus.url, delay=latency)).url
        if name.startswith("django"):
            migrate = [sys.executable, "-m", "django", "migrate"]
            subprocess.run(migrate, cwd=EXAMPLE, env=env, check=True)

        urls = []
        for _ in range(count):
            with socket.create_server(("127.0.0.1", 0)) as listener:
                fd = listener.fileno()
                command = ["-m", *COMMANDS[name].format(fd=fd, threads=threads).split()]
                stack.enter_context(running(command, cwd=EXAMPLE, env=env, pass_fds=[fd]))
                urls.append(f"http://127.0.0.1:{listener.getsockname()[1]}")
        for url in urls:
            with contextlib.closing(Visitor(url)) as visitor:
                assert visitor.chats() == {"chats": [], "next": None}
        yield urls


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextlib.contextmanager
def started(framework, port, database, **settings):
    """The URL of an example that was started as a user starts it."""

    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [EXAMPLE / "serve.py", framework, "--port", str(port)]
    with running(command, env=environment(CHAT_DATABASE=str(database), **settings)) as process:
        wait_until(is_listening)
        yield f"http://127.0.0.1:{port}"
