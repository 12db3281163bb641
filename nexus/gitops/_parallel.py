"""Makes one call for each of many items, a few at a time. The client keeps to the rate limit."""

import contextvars
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_AT_ONCE = 6


def for_each(
    items: Iterable[_Item],
    call: Callable[[_Item], _Result],
    on_done: Callable[[_Item, int], object] = lambda item, count: None,
) -> dict[_Item, _Result]:
    """The result of `call` for each item, in the order of the items.

    `on_done` runs in the caller's thread, with each finished item and the number finished so far.
    After an exception, the queued calls are cancelled and the running ones are waited for, so that
    no request of a failed run is still in flight when the next run reads the agent.
    """
    pool = ThreadPoolExecutor(_AT_ONCE, thread_name_prefix="nexus-gitops")
    try:
        # The copied context keeps each request inside the caller's tracing span.
        futures = {pool.submit(contextvars.copy_context().run, call, item): item for item in items}
        for count, future in enumerate(as_completed(futures), start=1):
            future.result()
            on_done(futures[future], count)
        return {item: future.result() for future, item in futures.items()}
    finally:
        pool.shutdown(cancel_futures=True)
