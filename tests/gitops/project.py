"""A folder and its agent. The agent is observed without the help of `nexus.gitops`."""

import os
import subprocess
import sys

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

    def plan(self, client=None):
        return gitops.plan(client or self.client, self.folder, self.agent_id)

    def apply(self, **options):
        return self.plan().apply(**options)

    def changes(self):
        return [(change.kind, change.action, change.name) for change in self.plan().changes]

    @property
    def environment(self):
        return os.environ | {
            "NEXUS_BASE_URL": self.server.url,
            "NEXUS_API_KEY": self.server.api_key,
            "NEXUS_AGENT_ID": self.agent_id + "\n",
            "PYTHONIOENCODING": "utf-8",
        }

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
