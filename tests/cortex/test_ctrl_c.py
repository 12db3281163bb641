"""Ctrl-C at each point of a call at which Python can run a signal handler. Sync client only."""

import contextlib
import gc
import itertools
import sys
import threading

import pytest

from nexus import cortex
from tests.cortex.helpers import is_running, results, subtypes, types


@contextlib.contextmanager
def ctrl_c_at(point, within):
    """Raise as a function begins or a built-in returns, the `point`-th time below `within`."""

    def profile(frame, event, function):
        if event == "c_return" and function.__name__ == "__enter__":
            return  # newer Pythons report this, but run no signal handler before the block begins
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
            arrived.acquire()  # With the whole turn buffered, each read takes the same path.
            seen = []
            with ctrl_c_at(point, cortex.Session.stream) as landed:
                seen.extend(session.stream())
            hits += landed
            if "result" not in types(seen):
                seen.extend(session.stream())
            assert types(seen) == ["assistant", "result"], landed
            if not landed:
                break
        session.set_model("m")  # Afterwards, everything that was sent is in the record.
    assert {"read_turn", "take", "notify_all"} <= set(hits)
    assert subtypes(cli) == ["interrupt"] * len(hits) + ["set_model"]


def test_ctrl_c_just_as_a_wait_releases_its_lock(cli):
    def profile(_, event, function):
        if event == "c_return" and function.__name__ == "_release_save":
            raise KeyboardInterrupt

    def read():
        sys.setprofile(profile)  # Python removes it once it has raised.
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


def test_a_prompt_after_an_interrupted_send_gets_its_own_answer(cli):
    with cortex.create_session(cli_path=cli.path) as session:
        for point in itertools.count():
            with ctrl_c_at(point, cortex.Session.send) as landed:
                session.send("Lost")
            if not landed:
                break
            session.send(str(point))
            assert results(session.stream()) == [f"You said: {point}"], landed
    assert 1 < cli.prompts.count("Lost") < point  # Some were sent, and some were not.


def test_a_prompt_after_an_interrupted_stream_gets_its_own_answer(cli):
    with cortex.create_session(cli_path=cli.path) as session:
        for point in range(25):
            session.send("Left")
            with ctrl_c_at(point, cortex.Session.stream) as landed:
                list(session.stream())
            session.send(str(point))
            assert results(session.stream()) == [f"You said: {point}"], landed
