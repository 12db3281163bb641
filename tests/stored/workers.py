"""Serves `chat_app.py` with real gunicorn and uvicorn."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from tests.web.visitor import Visitor

GUNICORN = (
    "gunicorn --bind fd://{fd} --threads 16 --keep-alive 0 --no-control-socket "
    "--log-level warning chat_app:{site}()"
)
UVICORN = "uvicorn --fd {fd} --timeout-keep-alive 600 --log-level warning --factory chat_app:{site}"
COMMANDS = {"flask": GUNICORN, "wsgi": GUNICORN, "fastapi": UVICORN, "asgi": UVICORN}


class Workers(contextlib.ExitStack):
    """Starts servers that share a folder and a Nexus, and kills them at the end."""

    def __init__(self, server, folder):
        super().__init__()
        self.folder = folder
        self._environment = {
            "NEXUS_API_KEY": server.api_key,
            "NEXUS_BASE_URL": server.url,
            "NEXUS_DEPLOYMENT_ID": server.deployment_id,
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path]),
        }

    def start(self, site, database, *options):
        """A visitor of a new server, whose `process` it has. Requests wait until that is ready."""
        with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            command = COMMANDS[site].format(fd=listener.fileno(), site=site).split()
            process = subprocess.Popen(
                [sys.executable, "-m", *command, *options],
                cwd=self.folder,
                env={**os.environ, **self._environment, "DATABASE_URL": database},
                pass_fds=[listener.fileno()],
                process_group=0,
            )
            visitor = Visitor(f"http://127.0.0.1:{listener.getsockname()[1]}/org/red")
        visitor.process = process
        self.callback(kill, process)
        self.callback(visitor.close)
        return visitor

    @property
    def turns(self):
        """The chat, the outcome and the answer of each call of `after_turn`."""
        with (self.folder / "turns").open("a+") as turns:
            turns.seek(0)
            return sorted(tuple(json.loads(line)) for line in turns)


def kill(process):
    """Kill a server and its workers, with no chance to clean up."""
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
