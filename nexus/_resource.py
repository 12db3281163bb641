"""The base of the generated resources."""

from nexus._requests.driver import Driver


class Resource:
    """A group of API methods. It holds only its driver, as `resource_property` requires."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
