"""The base of the generated resources."""

from nexus_async._driver import AsyncDriver


class AsyncResource:
    """A group of API methods. It holds only its driver, as `resource_property` requires."""

    def __init__(self, driver: AsyncDriver) -> None:
        self._driver = driver
