"""The CLI's process, from its start to its end, for both pumps.

The CLI runs in a process group of its own, so that one signal reaches everything that it started.
Three mechanisms make sure that nothing is left running: `terminate` on a normal close, an `atexit`
handler, and a watchdog process for when the interpreter is killed or calls `os._exit`. After a
fork, the CLI still belongs to the parent alone.
"""

from __future__ import annotations

import atexit
import contextlib
import itertools
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import IO, Any, cast

from nexus.cortex._config.config import CliConfig
from nexus.cortex._errors import CortexError
from nexus.cortex._process.executable import find_cli

GRACE = 2.0  # The seconds from closing stdin to SIGTERM, and from SIGTERM to SIGKILL.
# The wait for the CLI's children is short, because one that nobody reaps looks alive for ever.
_LEFTOVER_GRACE = 0.25
_REAP_TIMEOUT = 2.0
POLL_INTERVAL = 0.005
_SIGKILL = 9  # Windows has no `signal.SIGKILL`.

# Only this process holds the watchdog's stdin, so `read` returns when this process is gone.
_WATCHDOG = 'read _; for name in TERM KILL; do sleep "$2"; kill -s $name -- "-$1" || exit; done'

_running: set[CliProcess] = set()


class CliProcess:
    """A running CLI.

    `on_exit` is called if the interpreter exits first, and must close stdin. With `output`, the
    process writes to that file and has no pipes.
    """

    def __init__(
        self,
        config: CliConfig,
        arguments: list[str],
        on_exit: Callable[[], None],
        popen: Callable[..., subprocess.Popen[bytes]] = subprocess.Popen,
        output: IO[bytes] | None = None,
    ) -> None:
        cli = find_cli(config.cli_path, config.env)
        if config.cwd is not None and not os.path.isdir(config.cwd):
            raise CortexError(f"cwd is not a directory: {config.cwd}")
        self.on_exit = on_exit
        self.is_inherited = False
        self._processes: list[subprocess.Popen[bytes]] = []
        try:
            self._cli = popen(
                [cli, *arguments],
                stdin=subprocess.PIPE if output is None else subprocess.DEVNULL,
                stdout=subprocess.PIPE if output is None else output,
                stderr=subprocess.PIPE if output is None else output,
                bufsize=0,  # A buffer has a lock, which a daemon thread could hold at exit or fork.
                cwd=config.cwd,
                env=config.env,
                start_new_session=True,
                **_identity(config.user),
            )
        except (OSError, ValueError) as error:
            as_user = "" if config.user is None else f" as the user {config.user!r}"
            raise CortexError(f"Could not start {cli}{as_user}: {error}") from None
        self.pid = self._cli.pid
        self.stdin, self.stdout, self.stderr = cast("list[IO[bytes]]", _pipes(self._cli))
        self._processes.append(self._cli)
        _running.add(self)
        try:
            self._start_watchdog()
        except BaseException:
            self.discard()
            raise

    def _start_watchdog(self) -> None:
        if sys.platform != "win32":
            watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG, "cortex-watchdog", str(self.pid), f"{GRACE:g}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env={"PATH": os.pathsep.join([os.defpath, *os.get_exec_path()])},
                start_new_session=True,
            )
            self._processes.append(watchdog)

    @property
    def exit_code(self) -> int | None:
        return self._cli.poll()

    def terminate(self) -> Iterator[None]:
        """End the group, with as little force as possible. The caller pauses at each yield."""
        yield from _poll(lambda: self.exit_code is not None, GRACE)
        self._signal(signal.SIGTERM)
        yield from _poll(lambda: self.exit_code is not None, GRACE)
        yield from _poll(self._is_gone, _LEFTOVER_GRACE)
        self._signal(_SIGKILL)
        yield from _poll(self._is_gone, _LEFTOVER_GRACE)
        self.kill()

    def kill(self) -> None:
        """End the group and the watchdog now. Afterwards the pid may belong to another process."""
        self._signal(_SIGKILL)
        _running.discard(self)
        for process in self._processes:
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                process.kill()
                process.wait(_REAP_TIMEOUT)
        for watchdog in self._processes[1:]:
            _close_pipes(watchdog)

    def discard(self) -> None:
        """Undo a start that failed before the pump took the pipes."""
        self.kill()
        _close_pipes(self._cli)

    def disown(self) -> None:
        """In a forked process, close our copies of the pipes, or the CLI would never see EOF."""
        self.is_inherited = True
        for process in self._processes:
            _close_pipes(process)
            process.poll()  # This finds no such child, which stops `Popen.__del__` from warning.

    def _is_gone(self) -> bool:
        return self.exit_code is not None and not self._signal(0)

    def _signal(self, number: int) -> bool:
        """Signal the group, and return whether any process was in it."""
        if self not in _running:
            return False
        if sys.platform == "win32":
            if number and self.exit_code is None:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.pid)], capture_output=True)
            return False
        try:
            os.killpg(self.pid, number)
        except (ProcessLookupError, PermissionError):  # macOS raises the latter for zombies.
            return False
        return True


def refuse_if_inherited(process: CliProcess | None) -> None:
    if process is not None and process.is_inherited:
        raise CortexError("This session belongs to the process that started it, not to a fork.")


def _poll(done: Callable[[], bool], seconds: float) -> Iterator[None]:
    deadline = time.monotonic() + seconds
    while not done() and time.monotonic() < deadline:
        yield


def _pipes(process: subprocess.Popen[bytes]) -> list[IO[bytes] | None]:
    return [process.stdin, process.stdout, process.stderr]


def _close_pipes(process: subprocess.Popen[bytes]) -> None:
    for pipe in filter(None, _pipes(process)):
        pipe.close()


def _identity(user: Any) -> dict[str, Any]:
    """`Popen`'s arguments to run as `user`. Passing only `user` would keep root's groups."""
    if user is None:
        return {}
    if sys.platform == "win32":
        raise CortexError("The option user is not available on Windows.")
    import pwd

    try:
        entry = pwd.getpwuid(user) if isinstance(user, int) else pwd.getpwnam(user)
    except (KeyError, TypeError):
        raise CortexError(f"There is no OS user {user!r}.") from None
    if entry.pw_uid == os.geteuid():
        return {}
    groups = os.getgrouplist(entry.pw_name, entry.pw_gid)
    return {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": groups}


@atexit.register
def _end_all() -> None:
    processes = list(_running)
    for process in processes:
        process.on_exit()
    with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C skips the grace periods.
        for _ in itertools.zip_longest(*(process.terminate() for process in processes)):
            time.sleep(POLL_INTERVAL)
    for process in processes:
        process.kill()


def _disown_all() -> None:
    while _running:
        _running.pop().disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
