"""A quick server, a sync client and a project to apply."""

import os
import runpy
import subprocess
import sys
from unittest import mock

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


@pytest.fixture
def as_main(project, capsys):
    """Run a module or script as `python` would. A new process would be far slower."""

    def run(runner, target, *arguments, **settings):
        capsys.readouterr()
        code = 0
        with (
            mock.patch.dict(os.environ, project.environment | settings),
            mock.patch.object(sys, "argv", ["python", *map(str, arguments)]),
        ):
            try:
                runner(str(target), run_name="__main__")
            except SystemExit as stop:
                code = stop.code
        out, err = capsys.readouterr()
        if isinstance(code, str):
            code, err = 1, f"{err}{code}\n"
        return subprocess.CompletedProcess(arguments, code, out, err)

    return run


@pytest.fixture
def command(project, as_main):
    """Run `nexus-gitops NAME` on the project's folder."""

    def run(name, *options, **settings):
        return as_main(runpy.run_module, "nexus.gitops", name, project.folder, *options, **settings)

    return run
