"""A folder and its agent. The agent is observed without the help of `nexus.gitops`."""

import os
import signal
import subprocess
import sys

import pytest

from nexus import gitops


class Project:
    def __init__(self, server, client, folder, agent_id):
        self.server = server
        self.client = client
        self.folder = folder
        self.agent_id = agent_id

    def write(self, files):
        """Write text or bytes to each path, or delete it for `None`."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink(missing_ok=True)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def plan(self, client=None, **options):
        return gitops.plan(client or self.client, self.folder, self.agent_id, **options)

    def apply(self, **options):
        return self.plan().apply(**options)

    def changes(self, **options):
        return [(one.kind, one.action, one.name) for one in self.plan(**options).changes]

    def refuses(self, says, **options):
        """Check that a plan fails with this message, and that nothing was written."""
        self.server.requests.clear()
        with pytest.raises(gitops.GitOpsError, match=says):
            self.plan(**options)
        assert self.writes == []

    @property
    def environment(self):
        return os.environ | {
            "NEXUS_BASE_URL": self.server.url,
            "NEXUS_API_KEY": self.server.api_key,
            "NEXUS_AGENT_ID": self.agent_id + "\n",
            "PYTHONIOENCODING": "utf-8",
        }

    def start(self, name, *options, **streams):
        """The command as a real process."""
        return subprocess.Popen(
            [sys.executable, "-m", "nexus.gitops", name, self.folder, *options],
            env=self.environment,
            text=True,
            # A test run in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams,
        )

    def run(self, *arguments, **settings):
        """Run Python as a pipeline would, with the settings of the test's server."""
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, env=self.environment | settings, capture_output=True, encoding="utf-8"
        )

    @property
    def writes(self):
        return [request for request in self.server.requests if request.method != "GET"]

    @property
    def collection(self):
        (collection,) = self.client.skills.list_collections(search=f"gitops-{self.agent_id}")
        return collection

    def uploads(self):
        """Every document whose name holds the agent's id, attached or not."""
        return list(self.client.documents.list(search=self.agent_id, limit=100))

    def document(self, stem):
        (document,) = self.client.documents.list(search=f"{stem}-{self.agent_id}")
        return document

    def served(self):
        """The documents in the agent's collections."""
        return [
            document
            for collection in self.client.agent_collections.list(self.agent_id)
            for document in self.client.skills.list_collection_documents(collection.id, limit=100)
        ]

    def tool(self, label):
        (tool,) = (
            one for one in self.client.agents.tools.list(self.agent_id) if one.label == label
        )
        return tool

    def passages(self, query):
        found = self.client.skills.query_collection(self.collection.id, query=query)
        return sorted(result.content.strip() for result in found.results)

    def live_prompt(self):
        """The published text below the service's two lines of markup, or `None`."""
        versions = self.client.agents.versions
        for version in versions.list(self.agent_id):
            if version.is_production:
                return versions.get(self.agent_id, version.id).prompt.split("\n", 2)[2]
        return None
