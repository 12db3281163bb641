"""What runs have stored in live agents, as literal samples. Every later release must read them.

Add a sample when the format gains a form. Never edit one.
"""

import json

import pytest

from nexus import gitops
from tests.gitops.project import Project

AGENT = "0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903"
FILES = {
    "prompt.md": b"\xef\xbb\xbfBe brief.\r\nBe kind.\r\n",
    "kb/faq/Caf\u00e9.md": b"\xef\xbb\xbfWe open\r\nat nine.\r\n",
    "kb/map.png": b"\x89PNG\r\n",
}
COLLECTION = "gitops-0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903"
VERSION = {
    "prompt": "Be brief.\nBe kind.\n\n%%gitops-0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903%%",
    "description": (
        "nexus-gitops sha256:b6eee42de9103752d78586c6d015d50867b3cc03efe793c5018fd790f4155884"
    ),
}
DOCUMENTS = [
    {
        "file_name": "Caf\u00e9-0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903.md",
        "description": (
            "Managed by nexus-gitops for agent 0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903: "
            "kb/faq/Caf\u00e9.md"
        ),
        "metadata": {
            "nexus_gitops_agent": "0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903",
            "nexus_gitops_path": "faq/Caf\u00e9.md",
            "nexus_gitops_sha256": (
                "61172fbb8fe1a9c93a3f0ecb76c59920289c2b8b7ae0ba55c054436e00cb2ebe"
            ),
        },
    },
    {
        "file_name": "map-0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903.png",
        "description": (
            "Managed by nexus-gitops for agent 0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903: kb/map.png"
        ),
        "metadata": {
            "nexus_gitops_agent": "0b5f3c1e-7a42-4d19-9c6e-2f8a1d47b903",
            "nexus_gitops_path": "map.png",
            "nexus_gitops_sha256": (
                "823ceb99fcef5252333ede1b2202341c3b287b6d47571963e6b0ddf393a24f82"
            ),
        },
    },
]


@pytest.fixture
def project(server, client, tmp_path):
    """An agent with a fixed id, which the server knows only through these responses."""
    server.respond("GET /agents/{id}", {"id": AGENT})
    server.respond("GET /agents/{id}/collections", [])
    server.respond("POST /agents/{id}/collections", {"count": 1})
    server.respond("GET /agents/{id}/tools", [])
    server.respond("GET /agents/{id}/versions", [])
    server.respond("POST /agents/{id}/versions", {"id": "v1", "isProduction": True})
    project = Project(server, client, tmp_path, AGENT)
    project.write(FILES)
    return project


def test_a_run_writes_the_samples(project):
    project.apply()
    uploads = [
        {
            "file_name": request.files[0].name,
            "description": request.form["description"],
            "metadata": json.loads(request.form["metadata"]),
        }
        for request in project.writes
        if request.files
    ]
    assert sorted(uploads, key=lambda upload: upload["file_name"]) == DOCUMENTS
    assert project.collection.name == COLLECTION
    assert project.writes[-1].json == VERSION | {"autoPublish": True}


def test_an_agent_that_holds_the_samples_needs_no_change(project, server, client):
    ids = [client.documents.upload_file(file=b"x", **sample).id for sample in DOCUMENTS]
    collection = client.skills.create_collection(name=COLLECTION)
    client.skills.attach_documents_to_collection(collection.id, document_ids=ids)
    version = {"id": "v1", "isProduction": True, **VERSION}
    server.respond("GET /agents/{id}/collections", [collection.to_dict()])
    server.respond("GET /agents/{id}/versions", [version])
    server.respond("GET /agents/{id}/versions/{id}", version)
    assert not project.plan()

    client.documents.update(ids[1], metadata={"edited": "yes"})
    project.write({"kb/map.png": None})
    assert project.changes() == [("document", "remove", "map.png")]


CASE = (
    "nexus-gitops case v1 sha256:67c9ada5213bb4eb6405c9b08e86f764a8e8490359f749b9bccbedbd1de2624e"
)
VARIANTS = ["nexus-gitops live", "nexus-gitops folder"]


def test_an_evaluation_finds_the_samples_and_makes_no_others(server, client, tmp_path):
    agent_id, golden = server.agent_id, client.golden_conversations
    client.agents.update(agent_id, prompt="Old.")
    golden.create(
        agent_id=agent_id, deployment_id=server.deployment_id, title="T", description=CASE
    )
    for name in VARIANTS:
        client.prompt_variants.create(agent_id, name=name)
    cases = 'cases = [{ question = " Café?", answer = "At nine. " }]'
    Project(server, client, tmp_path, agent_id).write({"prompt.md": "New.", "golden.toml": cases})

    assert gitops.evaluate(client, tmp_path, agent_id).case_count == 1
    assert [(one.description, one.status) for one in golden.list()] == [(CASE, "READY")]
    assert [one.name for one in client.prompt_variants.list(agent_id)] == ["Main", *VARIANTS]
