"""The pytest fixtures of agent-nexus-sdk.

pytest loads this module in every run of every project that has the SDK installed. So it lives
outside the `nexus` package, and imports nothing more until a test asks for a fixture.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from nexus import NexusClient
    from nexus.testing import LocalNexus

__all__ = ["nexus_client", "nexus_server"]


@pytest.fixture
def nexus_server() -> Iterator[LocalNexus]:
    """A `nexus.testing.LocalNexus`, running and fresh for each test."""
    from nexus.testing import LocalNexus

    with LocalNexus() as server:
        yield server


@pytest.fixture
def nexus_client(nexus_server: LocalNexus) -> Iterator[NexusClient]:
    """A `nexus.NexusClient` that talks to `nexus_server`."""
    from nexus import NexusClient

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")  # a proxy could not reach this machine's loopback port
        client = NexusClient(api_key=nexus_server.api_key, base_url=nexus_server.url)
    with client:
        yield client
