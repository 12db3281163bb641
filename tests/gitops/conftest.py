"""A quick server, a sync client and a project to apply."""

import pytest

from nexus import NexusClient
from nexus.testing import LocalNexus
from tests.gitops.project import Project


@pytest.fixture
def server():
    with LocalNexus(processing_time=0) as server:
        yield server


@pytest.fixture
def client(server):
    with NexusClient(server.api_key, server.url) as client:
        yield client


@pytest.fixture
def project(server, client, tmp_path):
    """A folder with a prompt, a setting and two documents, which has not been applied."""
    project = Project(server, client, tmp_path / "support", server.agent_id)
    project.write(
        {
            "prompt.md": "Be brief.\nBe kind.\n",
            "agent.toml": 'role = "Support"\n',
            "kb/hours.md": "We open at nine.\n",
            "kb/faq/refunds.md": "Refunds take a week.\n",
        }
    )
    return project


@pytest.fixture
def applied(project):
    """The same project, after its first run."""
    project.apply()
    project.server.requests.clear()
    return project
