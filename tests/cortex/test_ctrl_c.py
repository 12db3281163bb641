"""Ctrl-C at each point of a read at which Python can run a signal handler. Sync client only."""

import contextlib
import gc
import itertools
import sys
import threading

import pytest

from nexus import cortex
from tests.cortex.helpers import is_running, subtypes, types


@contextlib.contextmanager
def ctrl_c_at(point, within):
    """Raise as a function begins or a built-in returns, the `point`-th time below `within`."""

    def profile(frame, event, _):
        is_start = frame.f_code is within.__code__ and not started
        if is_start:
            started.append(frame)  # until its first line has run, the call has not begun
        elif event in ("call", "c_return") and is_below(frame) and next(points) == point:
            landed.append(frame.f_code.co_name)
            raise KeyboardInterrupt

    def is_below(frame):
        return frame is not None and (frame in started or is_below(frame.f_back))

    points, started, landed = itertools.count(), [], []
    gc.disable()  # Python itself swallows what is raised in a finalizer
    sys.setprofile(profile)
    try:
        yield landed
    except KeyboardInterrupt:
        pass
    else:
        assert not landed, "The KeyboardInterrupt was swallowed."
    finally:
        sys.setprofile(None)
        gc.enable()


def test_a_session_is_interrupted_once_and_loses_nothing(cli):
    for _ in range(200):
        cli.turn().say("Hello").result().hook("Notification")
    arrived, hits = threading.Semaphore(0), []
    hooks = {"Notification": [cortex.HookMatcher(hooks=[lambda *_: arrived.release()])]}
    with cortex.create_session(cli_path=cli.path, hooks=hooks) as session:
        assert next(session.stream()).subtype == "init"
        for point in itertools.count():
            session.send("Hi")
            arrived.acquire()  # with the whole turn at hand, each read takes the same path
            seen = []
            with ctrl_c_at(point, cortex.Session.stream) as landed:
                seen.extend(session.stream())
            hits += landed
            if "result" not in types(seen):
                seen.extend(session.stream())
            assert types(seen) == ["assistant", "result"], landed
            if not landed:
                break
        session.set_model("m")  # so all that was sent is on record
    assert {"turn", "take", "notify_all"} <= set(hits)
    assert subtypes(cli) == ["interrupt"] * len(hits) + ["set_model"]


def test_ctrl_c_just_as_a_wait_lets_go_of_its_lock(cli):
    def profile(_, event, function):
        if event == "c_return" and function.__name__ == "_release_save":
            raise KeyboardInterrupt

    def read():
        sys.setprofile(profile)  # Python takes it off once it has raised
        list(session.stream())

    cli.turn().pause()
    with cortex.create_session(cli_path=cli.path) as session:
        session.send("Hi")
        with pytest.raises(KeyboardInterrupt):
            read()
        assert list(session.stream())[-1].errors == ["Interrupted"]


def test_a_query_closes_however_early_in_a_read(cli):
    for point in range(3):
        with cortex.query("Hi", cli_path=cli.path) as query:
            with ctrl_c_at(point, cortex.Query.__next__) as landed:
                next(query)
            assert landed
            assert not is_running(query.pid)
