"""Collections of documents, and the collections that each agent has."""

from __future__ import annotations

import collections

from nexus.testing._server import listing, retrieval, rules
from nexus.testing._server.domains import documents
from nexus.testing._server.messages import JsonObject, ReceivedRequest, conflict
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import change, new_row, only, update, without
from nexus.testing._server.state import CollectionRecord, DocumentRecord, ServerState

_RETRIEVAL = {"k": 10, "reranker": None, "preciseResponses": False, "includeMetadata": False}
_EDITABLE = ("displayName", "description", *_RETRIEVAL)
_SEARCH_LIMIT = 10


@handles("GET /skills/collections")
def list_collections(state: ServerState, request: ReceivedRequest) -> JsonObject:
    rows = [collection.row for collection in state.collections.values()]
    search = listing.argument(request, "search")
    rows = listing.containing(rows, search, "name", "displayName", "description")
    details = (_detail(state.collections[row["id"]]) for row in listing.window(rows, request))
    return {"items": [without(row, *_RETRIEVAL) for row in details], "total": len(rows)}


@handles("POST /skills/collections")
def create(state: ServerState, request: ReceivedRequest) -> JsonObject:
    body = request.json
    rules.check_length(body, "name")
    rules.count(body, "k", default=1)
    if any(other.row["name"] == body["name"] for other in state.collections.values()):
        raise conflict(f"The collection name {body['name']!r} is taken")
    row = new_row(name=body["name"], displayName=None, description=None, isActive=True)
    collection = CollectionRecord(change(row | _RETRIEVAL, only(body, *_EDITABLE)))
    state.collections[row["id"]] = collection
    return _detail(collection)


@handles("GET /skills/collections/{id}")
def get(state: ServerState, _: ReceivedRequest, collection_id: str) -> JsonObject:
    return _detail(state.collections[collection_id])


@handles("PATCH /skills/collections/{id}")
def edit(state: ServerState, request: ReceivedRequest, collection_id: str) -> JsonObject:
    row, fields = state.collections[collection_id].row, only(request.json, *_EDITABLE)
    rules.count(fields, "k", default=1)
    return update(row, fields) | {"documentCount": 0}  # the service does not count on this route


@handles("DELETE /skills/collections/{id}")
def delete(state: ServerState, _: ReceivedRequest, collection_id: str) -> JsonObject:
    for agent in state.agents.values():
        agent.collections.pop(collection_id, None)
    return state.collections.remove(collection_id)


@handles("GET /skills/collections/{id}/documents")
def list_documents(state: ServerState, request: ReceivedRequest, collection_id: str) -> JsonObject:
    found, meta = listing.numbered([*state.collections[collection_id].documents.values()], request)
    fields = ("id", "name", "type", "status", "sourceType", "createdAt")
    return {"data": [only(document.row, *fields) for document in found], "meta": meta}


@handles("POST /skills/collections/{id}/documents")
def attach_documents(
    state: ServerState, request: ReceivedRequest, collection_id: str
) -> JsonObject:
    """A folder is attached as the documents that it holds at this moment."""
    collection = state.collections[collection_id]
    for document_id in state.documents.require_all(request.json["documentIds"]):
        for document in documents.walk(state.documents[document_id]):
            if not document.row["isFolder"]:
                collection.documents[document.row["id"]] = document
    return {"message": "The documents are attached."}


@handles("DELETE /skills/collections/{id}/documents/{id}")
def remove_document(
    state: ServerState, _: ReceivedRequest, collection_id: str, document_id: str
) -> JsonObject:
    state.collections[collection_id].documents.pop(document_id, None)
    return {"collectionId": collection_id, "documentId": document_id, "removed": True}


@handles("GET /skills/collections/{id}/statistics")
def statistics(state: ServerState, _: ReceivedRequest, collection_id: str) -> JsonObject:
    rows = [document.row for document in state.collections[collection_id].documents.values()]
    counts = collections.Counter(row["status"] for row in rows)
    return {
        "documentCount": len(rows),
        "totalSizeBytes": sum(row["size"] or 0 for row in rows),
        "embeddedCount": counts["READY"],
        "pendingCount": counts["PENDING"] + counts["PROCESSING"],
        "lastUpdatedAt": max((row["updatedAt"] for row in rows), default=None),
    }


@handles("POST /skills/collections/{id}/search")
def search(state: ServerState, request: ReceivedRequest, collection_id: str) -> JsonObject:
    return _search_names([state.collections[collection_id]], request.json)


@handles("POST /skills/collections/search")
def search_several(state: ServerState, request: ReceivedRequest) -> JsonObject:
    ids = state.collections.require_all(request.json["collectionIds"])
    body = without(request.json, "includeMetadata")
    return _search_names([state.collections[key] for key in ids], body)


@handles("POST /skills/collections/{id}/query")
def query(state: ServerState, request: ReceivedRequest, collection_id: str) -> JsonObject:
    collection, body = state.collections[collection_id], request.json
    rules.check_length(body, "query")
    limit = rules.count(body, "limit", default=int(collection.row["k"]))
    candidates = [
        (document, passage)
        for document in collection.documents.values()
        if document.row["status"] == "READY" and _matches(document, body.get("metadataFilter", {}))
        for passage in _passages(document)
    ]
    scores = retrieval.scores(body["query"], [passage for _, passage in candidates])
    hits: list[JsonObject] = [
        {
            "content": passage.text,
            "score": score,
            "documentId": document.row["id"],
            "metadata": document.indexed_metadata if body.get("includeMetadata") else None,
        }
        for (document, passage), score in zip(candidates, scores, strict=True)
        if score
    ]
    return {"results": sorted(hits, key=lambda hit: -hit["score"])[:limit]}


@handles("GET /agents/{id}/collections")
def list_for_agent(state: ServerState, _: ReceivedRequest, agent_id: str) -> list[JsonObject]:
    attached = state.agents[agent_id].collections.values()
    return [without(_detail(one), *_RETRIEVAL, "createdAt", "updatedAt") for one in attached]


@handles("POST /agents/{id}/collections")
def attach_to_agent(state: ServerState, request: ReceivedRequest, agent_id: str) -> JsonObject:
    agent = state.agents[agent_id]
    ids = state.collections.require_all(request.json["collectionIds"])
    agent.collections |= {key: state.collections[key] for key in ids}
    return {"count": len(ids), "collectionIds": ids}


@handles("DELETE /agents/{id}/collections")
def detach_from_agent(state: ServerState, request: ReceivedRequest, agent_id: str) -> JsonObject:
    agent, ids = state.agents[agent_id], list(dict.fromkeys(request.json["collectionIds"]))
    for key in ids:
        agent.collections.pop(key, None)
    return {"count": len(ids), "collectionIds": ids}


def _detail(collection: CollectionRecord) -> JsonObject:
    return collection.row | {"documentCount": len(collection.documents)}


def _search_names(searched: list[CollectionRecord], body: JsonObject) -> JsonObject:
    rules.check_length(body, "query")
    limit = rules.count(body, "limit", default=_SEARCH_LIMIT)
    rows = {key: document.row for one in searched for key, document in one.documents.items()}
    hits = [
        {
            "text": row["name"],
            "score": 1,
            "documentId": row["id"],
            "documentName": row["name"],
            "metadata": row["metadata"] if body.get("includeMetadata") else None,
        }
        for row in listing.containing(list(rows.values()), body["query"], "name")[:limit]
    ]
    return {"results": hits}


def _matches(document: DocumentRecord, wanted: JsonObject) -> bool:
    """Whether the metadata passes a filter. As on the service, a stored list never does."""
    metadata = document.indexed_metadata or {}
    return all(
        metadata.get(key) in (values if isinstance(values, list) else [values])
        for key, values in wanted.items()
    )


def _passages(document: DocumentRecord) -> list[retrieval.Passage]:
    if document.passages is None:
        is_media = document.row["type"] in ("IMAGE", "AUDIO")
        text = "" if is_media else document.content.decode("utf-8-sig", errors="replace")
        document.passages = retrieval.split(text)
    return document.passages
