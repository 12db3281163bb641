"""The example apps, under production servers and as `serve.py` starts them."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.web.visitor import Visitor, wait_until

EXAMPLE = Path(__file__).parents[2] / "examples" / "web"

_GUNICORN = "gunicorn --bind fd://{fd} --threads {threads} --no-control-socket"
_UVICORN = "uvicorn --fd {fd} --no-access-log"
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
    """A Python process. After the block it dies with its children, as in a crash."""
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


class Workers(contextlib.ExitStack):
    """Processes that serve an example from one database, each at one of `urls`."""

    def __init__(self, name, nexus, *, count=1, threads=8, **settings):
        super().__init__()
        folder = self.enter_context(tempfile.TemporaryDirectory())
        self._env = environment(
            **settings_for(nexus) | settings,
            CHAT_DATABASE=f"{folder}/chats.sqlite3",
            SECRET_KEY="test",
            DJANGO_SETTINGS_MODULE="django_app.settings",
        )
        self._name, self._threads = name, threads
        self._listeners = [
            self.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        self._processes = self.enter_context(contextlib.ExitStack())
        self.urls = [f"http://127.0.0.1:{each.getsockname()[1]}" for each in self._listeners]

    def __enter__(self):
        with contextlib.ExitStack() as unless_started:
            unless_started.push(self)
            if self._name.startswith("django"):
                migrate = [sys.executable, "-m", "django", "migrate"]
                subprocess.run(migrate, cwd=EXAMPLE, env=self._env, check=True)
            self.restart()
            unless_started.pop_all()
        return self

    def restart(self):
        """Kill the processes, and wait until new ones respond."""
        self._processes.close()
        for fd in map(socket.socket.fileno, self._listeners):
            command = ["-m", *COMMANDS[self._name].format(fd=fd, threads=self._threads).split()]
            process = running(command, cwd=EXAMPLE, env=self._env, pass_fds=[fd])
            self._processes.enter_context(process)
        for url in self.urls:
            with contextlib.closing(Visitor(url)) as visitor:
                assert visitor.chats() == {"chats": [], "next": None}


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
