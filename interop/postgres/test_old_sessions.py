"""The adoption tests on PostgreSQL. They are apart because their module leaves out Starlette."""

from tests.web.test_adoption import *  # noqa: F403
