"""Reads what a live agent is now. Nothing here writes.

A name proves nothing: people can give any name to a document, and a search also matches parts of
names. So lists only supply candidates, and a document's own stamp decides whether it is managed.
"""

from __future__ import annotations

from collections.abc import Mapping
from uuid import UUID

import attrs

from nexus import NexusClient
from nexus.errors import NexusNotFoundError
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._parallel import for_each
from nexus.gitops._stamps import Stamp, collection_name
from nexus.models import AgentDetail, CollectionDocument, DocumentSummary, VersionDetail

_PAGE_SIZE = 100  # the most that the service allows


@attrs.frozen
class ManagedDocument:
    """A document that some run uploaded for this agent."""

    id: str
    name: str
    status: str
    stamp: Stamp
    in_collection: bool


@attrs.frozen
class LiveAgent:
    """An agent as it was read.

    Attributes:
        published: The version in production. Without one, the agent serves its draft.
        collection_id: The agent's own collection, if it exists.
        has_collection: Whether that collection is attached to the agent.
        stamps: The stamp of each document that was examined, by id; `None` if it is not managed.
    """

    detail: AgentDetail
    published: VersionDetail | None
    collection_id: str | None
    has_collection: bool
    documents: list[ManagedDocument]
    stamps: Mapping[str, Stamp | None]


def read_agent(
    client: NexusClient, agent_id: str | UUID, known: Mapping[str, Stamp | None]
) -> LiveAgent:
    """Read an agent, with one request for each document whose stamp is not `known` already."""
    with trying_to(f"read agent {agent_id}"):
        try:
            agent = client.agents.get(agent_id)
        except ValueError as error:
            raise GitOpsError(f"{error}.") from None
        # The id is now spelled as the service spells it, so stored names do not depend on typing.
        collection_id, has_collection = _find_collection(client, agent.id)
        documents, stamps = _find_documents(client, agent.id, collection_id, known)
        published = _find_published(client, agent.id)
    return LiveAgent(agent, published, collection_id, has_collection, documents, stamps)


def _find_published(client: NexusClient, agent_id: str) -> VersionDetail | None:
    for version in client.agents.versions.list(agent_id, limit=_PAGE_SIZE):
        if version.is_production:
            return client.agents.versions.get(agent_id, version.id)
    return None


def _find_collection(client: NexusClient, agent_id: str) -> tuple[str | None, bool]:
    """The id of the agent's own collection, and whether it is attached."""
    name = collection_name(agent_id)
    for attached in client.agent_collections.list(agent_id):
        if attached.name == name:
            return attached.id, True
    found = client.skills.list_collections(search=name, limit=_PAGE_SIZE)
    return next((collection.id for collection in found if collection.name == name), None), False


def _find_documents(
    client: NexusClient, agent_id: str, collection_id: str | None, known: Mapping[str, Stamp | None]
) -> tuple[list[ManagedDocument], dict[str, Stamp | None]]:
    """The search finds uploads that were never attached, and the collection renamed ones."""
    members: dict[str, CollectionDocument | DocumentSummary] = {}
    if collection_id is not None:
        listed = client.skills.list_collection_documents(collection_id, limit=_PAGE_SIZE)
        members = {row.id: row for row in listed}
    found = client.documents.list(search=agent_id, limit=_PAGE_SIZE)
    candidates = members | {row.id: row for row in found}

    def read_stamp(document_id: str) -> Stamp | None:
        try:
            return Stamp.read(client.documents.get(document_id), agent_id)
        except NexusNotFoundError:  # it was deleted after it was listed
            return None

    stamps = {**known, **for_each([key for key in candidates if key not in known], read_stamp)}
    documents = [
        ManagedDocument(key, row.name, row.status, stamp, in_collection=key in members)
        for key, row in candidates.items()
        if (stamp := stamps[key])
    ]
    return documents, stamps
