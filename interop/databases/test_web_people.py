"""People's replies on each server. They are apart because their module has an autouse fixture."""

from tests.web.test_people import *  # noqa: F403
