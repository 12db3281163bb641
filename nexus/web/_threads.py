"""Runs the routes' flows on threads, for Flask and Django."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from nexus._core.flow.steps import Flow, Sleep, Step
from nexus._core.log import logger
from nexus.web._steps import Ask, Invoke, Relay, Spawn, StoreQuery

T = TypeVar("T")


class ThreadRunner:
    """Performs steps on the calling thread. A subclass adds what its framework needs."""

    def run(self, flow: Flow[T]) -> T:
        """Perform the steps of `flow` until it returns."""
        try:
            step = next(flow)
            while True:
                try:
                    result = self._perform(step)
                except Exception as error:
                    step = flow.throw(error)
                else:
                    step = flow.send(result)
        except StopIteration as end:
            value: T = end.value
            return value
        finally:
            flow.close()

    def invoke(self, function: Callable[[], object]) -> object:
        """Call one of the app's functions."""
        return function()

    def query(self, function: Callable[[], object]) -> object:
        """Call a function that uses the store."""
        return function()

    def run_spawned(self, flow: Flow[object]) -> None:
        """Run a flow on a thread of its own, where there is no request."""
        self.run(flow)

    def _perform(self, step: Step) -> Any:
        match step:
            case Invoke():
                return self.invoke(step.function)
            case StoreQuery():
                return self.query(step.function)
            case Ask():
                return step.driver.run(step.flow)
            case Relay():
                while data := step.driver.pull(step.feed):
                    step.write(data)
            case Spawn():
                # A daemon, so that a long turn cannot delay a restart. The next request for the
                # chat fetches whatever this thread did not store.
                threading.Thread(
                    target=self._run_logged, args=[step.flow], name="nexus-chat", daemon=True
                ).start()
            case _:
                assert isinstance(step, Sleep)
                time.sleep(step.seconds)
        return None

    def _run_logged(self, flow: Flow[object]) -> None:
        try:
            self.run_spawned(flow)
        except Exception:
            logger.exception("A chat's background work failed")
