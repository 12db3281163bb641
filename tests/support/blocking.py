"""Drives the async API from sync test bodies, so that one body proves both clients."""

import asyncio
import inspect
import threading


class Loop:
    """An event loop on its own thread."""

    def __init__(self):
        self._started = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve()], daemon=True)
        self._thread.start()
        self._started.wait()

    async def _serve(self):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        self._started.set()
        await self._stop.wait()

    def call(self, function, /, *args, **kwargs):
        """Call `function` on the loop, await its result if need be, and return that."""

        async def run():
            result = function(*args, **kwargs)
            return await result if inspect.isawaitable(result) else result

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    def blocking(self, value):
        """`value` in a blocking wrapper if it belongs to the async API, else `value` itself."""
        is_async = hasattr(value, "__aiter__") or type(value).__module__.startswith("nexus_async")
        return Blocking(value, self) if is_async or inspect.isroutine(value) else value

    def close(self):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()


class Blocking:
    """Spells `await x()`, `async for` and `async with` as `x()`, `for` and `with`."""

    def __init__(self, target, loop):
        self._target, self._loop = target, loop

    def __getattr__(self, name):
        return self._loop.blocking(getattr(self._target, name))

    def __call__(self, *args, **kwargs):
        args = [unwrap(arg) for arg in args]
        return self._loop.blocking(self._loop.call(self._target, *args, **kwargs))

    def __iter__(self):
        return Blocking(aiter(self._target), self._loop)

    def __next__(self):
        try:
            return self._loop.call(anext, self._target)
        except StopAsyncIteration:
            raise StopIteration from None

    def __enter__(self):
        return self._loop.blocking(self._loop.call(self._target.__aenter__))

    def __exit__(self, *exc_info):
        return self._loop.call(self._target.__aexit__, *exc_info)

    def __bool__(self):
        return bool(self._target)

    def __repr__(self):
        return repr(self._target)


def unwrap(value):
    """The real object behind `value`, for `isinstance`, `pickle` and the like."""
    return value._target if isinstance(value, Blocking) else value
