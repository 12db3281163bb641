"""Documents and their folders. `document_sources` has the routes that create them.

A document goes from `PENDING` through `PROCESSING` to `READY` or `ERROR` on timers, whether or not
anyone polls it. A folder is `READY` at once, so its status says nothing about its children.
"""

from __future__ import annotations

import asyncio
import collections
import json
from collections.abc import Iterator
from urllib.parse import quote

from nexus.testing._server import listing, rules
from nexus.testing._server.messages import (
    JsonObject,
    OutgoingResponse,
    ReceivedRequest,
    invalid,
    not_found,
)
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_row, only, update, without
from nexus.testing._server.state import DocumentRecord, ServerState

_SUMMARY = (
    *("id", "name", "displayName", "type", "sourceType", "status", "isFolder", "parentId"),
    *("createdAt", "updatedAt"),
)
_BLANK: JsonObject = {
    **dict.fromkeys(["displayName", "description", "sourceType", "sourceUrl", "mimeType", "size"]),
    **dict.fromkeys(["errorMessage", "metadata", "parentId"]),
    "isFolder": False,
    "status": "READY",
    "tags": [],
}


def add(state: ServerState, fields: JsonObject, content: bytes = b"") -> DocumentRecord:
    """Create a folder, or create a document and start to process it."""
    document = DocumentRecord(new_row(**_BLANK | _with_text_metadata(fields)), content)
    if (parent_id := document.row["parentId"]) is not None:
        parent = state.documents[parent_id]
        if not parent.row["isFolder"]:
            raise not_found("Folder")
        parent.children[document.row["id"]] = document
    state.documents[document.row["id"]] = document
    if not document.row["isFolder"]:
        document.row["status"] = "PENDING"
        document.next_status = asyncio.get_running_loop().call_later(
            state.processing_time / 3, _process, state, document
        )
    return document


def walk(root: DocumentRecord) -> Iterator[DocumentRecord]:
    """A document or folder, and everything below it."""
    waiting = collections.deque([root])
    while waiting:
        yield (document := waiting.popleft())
        waiting += document.children.values()


@handles("GET /documents")
def list_documents(state: ServerState, request: ReceivedRequest) -> OutgoingResponse:
    found: dict[str, DocumentRecord] = state.documents
    if (collection_id := listing.argument(request, "collectionId")) is not None:
        collection = state.collections.get(collection_id)
        found = collection.documents if collection else {}
    rows = [document.row for document in found.values()]
    rows = listing.having(rows, request, "type", "status", "parentId", "isFolder")
    return _page(listing.containing(rows, listing.argument(request, "search"), "name"), request)


@handles("GET /documents/{id}/children")
def list_children(state: ServerState, request: ReceivedRequest, folder_id: str) -> OutgoingResponse:
    return _page([child.row for child in state.documents[folder_id].children.values()], request)


@handles("GET /documents/{id}")
def get(state: ServerState, _: ReceivedRequest, document_id: str) -> JsonObject:
    document = state.documents[document_id]
    counts = collections.Counter(child.row["status"] for child in document.children.values())
    return without(document.row, "displayName", "parentId") | {
        "totalChildren": len(document.children),
        "readyChildren": counts["READY"],
        "processingChildren": counts["PROCESSING"],
        "pendingChildren": counts["PENDING"],
        "errorChildren": counts["ERROR"],
        # Only a crawl reports progress. Every other document shows 0, even when it is ready.
        "processingProgress": 100 if document.row["type"] == "WEBSITE_FOLDER" else 0,
    }


@handles("PATCH /documents/{id}")
def edit(state: ServerState, request: ReceivedRequest, document_id: str) -> JsonObject:
    """Each field replaces the stored one. Queries see new metadata only after `reprocess`."""
    document = state.documents[document_id]
    fields = only(request.json, "name", "description", "tags", "metadata")
    rules.check_length(fields, "name")
    update(document.row, _with_text_metadata(fields))
    return get(state, request, document_id)


@handles("DELETE /documents/{id}")
def delete(state: ServerState, _: ReceivedRequest, document_id: str) -> JsonObject:
    root = state.documents[document_id]
    if parent := state.documents.get(root.row["parentId"]):
        del parent.children[document_id]
    for document in walk(root):
        if document.next_status:
            document.next_status.cancel()
        del state.documents[document.row["id"]]
        for collection in state.collections.values():
            collection.documents.pop(document.row["id"], None)
    return {"id": document_id, "deleted": True}


@handles("POST /documents/{id}/reprocess")
def reprocess(state: ServerState, _: ReceivedRequest, document_id: str) -> JsonObject:
    document = state.documents[document_id]
    if document.row["isFolder"]:
        raise invalid("A folder cannot be reprocessed: reprocess its documents")
    if document.row["status"] == "PROCESSING":
        return {"status": "PROCESSING", "message": "The document is already being processed."}
    _process(state, document)
    return {"status": "PROCESSING", "message": "The document was queued."}


@handles("GET /documents/{id}/download")
@handles("GET /documents/{id}/preview")
def file_url(state: ServerState, _: ReceivedRequest, document_id: str) -> JsonObject:
    row = state.documents[document_id].row
    if row["sourceType"] != "FILE":
        raise not_found("The document's file")
    return {
        "url": f"https://files.example/{document_id}/{quote(row['name'], '', errors='replace')}",
        "fileName": row["name"],
        "mimeType": row["mimeType"],
        "expiresIn": 3600,
    }


def _page(rows: list[JsonObject], request: ReceivedRequest) -> OutgoingResponse:
    return listing.page(rows, request, lambda row: only(row, *_SUMMARY))


def _process(state: ServerState, document: DocumentRecord) -> None:
    if document.next_status:
        document.next_status.cancel()
    document.indexed_metadata = document.row["metadata"]
    update(document.row, {"status": "PROCESSING", "errorMessage": None})
    document.next_status = asyncio.get_running_loop().call_later(
        state.processing_time * 2 / 3, _finish, state, document
    )


def _finish(state: ServerState, document: DocumentRecord) -> None:
    name = document.row["name"]
    if state.failing_documents.get(name):
        state.failing_documents[name] -= 1
        reason = f"LocalNexus was told to fail {name}."
        update(document.row, {"status": "ERROR", "errorMessage": reason})
    else:
        update(document.row, {"status": "READY"})


def _with_text_metadata(fields: JsonObject) -> JsonObject:
    if not (metadata := fields.get("metadata")):
        return fields
    return fields | {"metadata": {key: _as_text(value) for key, value in metadata.items()}}


def _as_text(value: object) -> str | list[object]:
    """A metadata value as JavaScript writes it: `true`, and `1` for 1.0."""
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
