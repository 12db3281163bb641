"""The web tests that depend on the store, races included, on each database server."""

# ruff: noqa: F403

from tests.web.test_feedback import *
from tests.web.test_history import *
from tests.web.test_recovery import *
from tests.web.test_store import *
from tests.web.test_turns import *
