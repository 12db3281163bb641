"""The life of the CLI's process, for both pumps.

The CLI leads a session of its own, so that one signal reaches whatever it started. Three things see
that none of it stays behind: `wind_down` in the normal course, an `atexit` handler, and a watchdog
for when the interpreter is killed or calls `os._exit`. A forked copy of this process owns no CLI.
"""

from __future__ import annotations

import atexit
import contextlib
import itertools
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import IO, Any, cast

from nexus.cortex._errors import CortexError
from nexus.cortex._plan import Plan
from nexus.cortex._protocol import Protocol
from nexus.cortex._steps import Flow, Wait

GRACE = 2.0  # seconds from the end of stdin to SIGTERM, and from that to SIGKILL
_LEFTOVER_GRACE = 0.25  # for the CLI's children; short, as an unreaped one looks alive for ever
_DRAIN = 1.0  # for pipes that a process outside the group holds open, and a slow `stderr` callback
_TICK = 0.05  # neither a process nor a `threading.Event` can be waited for along with other things
_POLL = 0.005
_SIGKILL = 9  # Windows has no name for it

# Its stdin is a pipe that only this process holds, so `read` returns when this process is gone.
_WATCHDOG = 'read _; for name in TERM KILL; do sleep "$2"; kill -s $name -- "-$1" || exit; done'

_children: set[Child] = set()


class Child:
    """A running CLI. `hang_up` is called if the interpreter exits first, and must close stdin."""

    def __init__(
        self,
        plan: Plan,
        hang_up: Callable[[], None],
        popen: Callable[..., subprocess.Popen[bytes]] = subprocess.Popen,
    ) -> None:
        cli = _find_cli(plan)
        if plan.cwd is not None and not os.path.isdir(plan.cwd):
            raise CortexError(f"cwd is not a directory: {plan.cwd}")
        self.hang_up = hang_up
        self.is_inherited = False
        self._processes: list[subprocess.Popen[bytes]] = []
        try:
            self._cli = popen(
                [cli, *plan.arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,  # a buffer has a lock, which a daemon thread could hold at exit or fork
                cwd=plan.cwd,
                env=plan.env,
                start_new_session=True,
                **_identity(plan.user),
            )
        except (OSError, ValueError) as error:
            as_user = "" if plan.user is None else f" as the user {plan.user!r}"
            raise CortexError(f"Could not start {cli}{as_user}: {error}") from None
        self.pid = self._cli.pid
        self.stdin, self.stdout, self.stderr = cast("list[IO[bytes]]", _pipes(self._cli))
        self._processes.append(self._cli)
        _children.add(self)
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

    def ending(self) -> Iterator[None]:
        """End the group, as gently as it allows. The caller pauses at each yield."""
        yield from _poll(lambda: self.exit_code is not None, GRACE)
        self._signal(signal.SIGTERM)
        yield from _poll(lambda: self.exit_code is not None, GRACE)
        yield from _poll(self._is_gone, _LEFTOVER_GRACE)
        self._signal(_SIGKILL)
        yield from _poll(self._is_gone, _LEFTOVER_GRACE)
        self.kill()

    def kill(self) -> None:
        """End the group and the watchdog now. From here on the pid may be another's."""
        self._signal(_SIGKILL)
        _children.discard(self)
        for process in self._processes:
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                process.kill()
                process.wait(GRACE)
        for watchdog in self._processes[1:]:
            _close_pipes(watchdog)

    def discard(self) -> None:
        """Undo a start that failed before the pump took the pipes."""
        self.kill()
        _close_pipes(self._cli)

    def disown(self) -> None:
        """Let go, in a fork: its copies of the pipes would keep them from ever closing."""
        self.is_inherited = True
        for process in self._processes:
            _close_pipes(process)
            process.poll()  # finds no such child, which quiets `Popen.__del__`

    def _is_gone(self) -> bool:
        return self.exit_code is not None and not self._signal(0)

    def _signal(self, number: int) -> bool:
        """Signal the group, and say whether anyone was in it."""
        if self not in _children:
            return False
        if sys.platform == "win32":
            if number and self.exit_code is None:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.pid)], capture_output=True)
            return False
        try:
            os.killpg(self.pid, number)
        except (ProcessLookupError, PermissionError):  # macOS says the latter of zombies
            return False
        return True


def watch(child: Child, protocol: Protocol) -> Flow[None]:
    """Return once the CLI has exited or is to be stopped."""
    while child.exit_code is None and not protocol.is_stopping():
        protocol.tick()
        yield Wait(protocol.is_stopping, _TICK)


def wind_down(child: Child, protocol: Protocol) -> Flow[None]:
    """End the process group, and read what is left in the pipes."""
    protocol.stop()
    for _ in child.ending():
        yield Wait(lambda: False, _POLL)
    yield Wait(protocol.is_drained, _DRAIN)


def refuse_if_inherited(child: Child | None) -> None:
    if child is not None and child.is_inherited:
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


def _find_cli(plan: Plan) -> str:
    default = os.path.expanduser("~/.local/bin/cortex")
    named = plan.cli_path
    cli = shutil.which(named or "cortex", path=plan.env.get("PATH", os.defpath)) or named or default
    cli = os.path.abspath(cli)
    # Windows runs these through cmd.exe, whose quoting an argument can break out of.
    if sys.platform == "win32" and cli.lower().rstrip(". ").endswith((".cmd", ".bat")):
        raise CortexError(
            f"{cli} is a batch file, which is unsafe to run. Set cli_path to an .exe."
        )
    if not os.path.exists(cli):
        where = cli if named else f"no `cortex` on PATH, and no {default}"
        raise CortexError(
            f"The Cortex Code CLI was not found: {where}. "
            "Install it, or set cli_path or CORTEX_CODE_CLI_PATH."
        )
    return cli


def _identity(user: Any) -> dict[str, Any]:
    """`Popen`'s arguments to run as `user`. Its own `user` alone would keep root's groups."""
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
    children = list(_children)
    for child in children:
        child.hang_up()
    with contextlib.suppress(KeyboardInterrupt):  # the user is tired of waiting
        for _ in itertools.zip_longest(*(child.ending() for child in children)):
            time.sleep(_POLL)
    for child in children:
        child.kill()


def _disown_all() -> None:
    while _children:
        _children.pop().disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
