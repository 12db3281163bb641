"""The base of the generated resources."""

from nexus_async._aiohttp.driver import AsyncDriver


class AsyncResource:
    """A group of endpoint methods."""

    def __init__(self, driver: AsyncDriver) -> None:
        self._driver = driver
