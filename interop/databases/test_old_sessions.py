"""The adoption tests on each server. They are apart because their module leaves out Starlette."""

from tests.web.test_adoption import *  # noqa: F403
