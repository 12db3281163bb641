"""The web tests that depend on the store, races included, on PostgreSQL."""

# ruff: noqa: F403

from tests.web.test_history import *
from tests.web.test_hooks import *
from tests.web.test_owners import *
from tests.web.test_recovery import *
from tests.web.test_store import *
from tests.web.test_turns import *
