"""The base of the generated resources."""

from nexus._requests.driver import Driver


class Resource:
    """A group of endpoint methods."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
