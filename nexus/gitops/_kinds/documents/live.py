"""Finds the documents that earlier runs uploaded for an agent. Nothing here writes.

A name proves nothing: people can give any name to a document, and a search also matches parts of
names. So lists only supply candidates, and a document's own stamp decides whether it is managed.
"""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from nexus import NexusClient
from nexus.errors import NexusNotFoundError
from nexus.gitops._parallel import for_each
from nexus.gitops._stamps import Stamp, collection_name
from nexus.models import CollectionDetail, CollectionDocument, CollectionSummary, DocumentSummary

KnownStamps = Mapping[str, Stamp | None]
"""The stamp of each document that was examined, by id; `None` if it is not managed."""


@attrs.frozen
class ManagedDocument:
    """A document that some run uploaded for this agent."""

    id: str
    name: str
    status: str
    stamp: Stamp
    in_collection: bool


@attrs.frozen
class LiveDocuments:
    """An agent's documents as they were read.

    Attributes:
        collection: The agent's own collection, if it exists.
        is_attached: Whether that collection is attached to the agent.
        other_collections: The names of the other collections that are attached.
    """

    agent_id: str
    collection: CollectionDetail | CollectionSummary | None
    is_attached: bool
    other_collections: list[str]
    documents: list[ManagedDocument]
    stamps: KnownStamps


def read_documents(client: NexusClient, agent_id: str, known: KnownStamps) -> LiveDocuments:
    """Read them, with one request for each document whose stamp is not `known` already."""
    name = collection_name(agent_id)
    attached = {one.name: one.id for one in client.agent_collections.list(agent_id)}
    collection: CollectionDetail | CollectionSummary | None
    if own_id := attached.pop(name, None):
        collection = client.skills.get_collection(own_id)
    else:
        similar = client.skills.list_collections(search=name, limit=100)
        collection = next((one for one in similar if one.name == name), None)

    # A renamed document is found in the collection.
    members = list_members(client, collection.id) if collection else {}
    # An upload that was never attached is found by the agent's id in its name.
    found = {row.id: row for row in client.documents.list(search=agent_id, limit=100)}
    candidates: dict[str, CollectionDocument | DocumentSummary] = {**members, **found}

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
    return LiveDocuments(agent_id, collection, bool(own_id), sorted(attached), documents, stamps)


def list_members(client: NexusClient, collection_id: str) -> dict[str, CollectionDocument]:
    """The documents of a collection, by id."""
    rows = client.skills.list_collection_documents(collection_id, limit=100)
    return {row.id: row for row in rows}
