"""When a document is ready, which for a folder depends on the documents inside it.

A website's folder counts its pages in its own fields. Other folders need not: a Google sheet's
folder is `READY` as soon as it exists, and only its list of children shows how far the tabs are.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nexus._core.flow.steps import Flow
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.paging.styles import BY_ENVELOPE, load_page
from nexus._core.waiters.polling import Poll, fail

if TYPE_CHECKING:
    from nexus.models import DocumentDetail

_WEBSITE = "WEBSITE_FOLDER"
_LARGEST_PAGE = 100


def documents_wait(poll: Poll[DocumentDetail]) -> Flow[DocumentDetail]:
    """Wait until the document, and every document inside it, is `READY`."""
    return poll.until(_is_ready, confirm=_children_are_ready)


def _is_ready(document: DocumentDetail) -> bool:
    which = f"{document.id} ({document.name!r})"
    if document.status == "ERROR":
        fail(f"Document {which} ended as ERROR", document)
    if document.error_children:
        fail(f"{document.error_children} of the documents in folder {which} failed", document)
    if document.status != "READY" or document.pending_children or document.processing_children:
        return False
    if document.type == _WEBSITE and document.total_children == 0:
        fail(f"Crawl {which} found no page", document)
    return True


def _children_are_ready(document: DocumentDetail, config: Config) -> Flow[bool]:
    if not document.is_folder or document.type == _WEBSITE:
        return True
    are_ready = True
    folder_ids = [document.id]
    for folder_id in folder_ids:  # The list grows as folders are found inside folders.
        for child in (yield from _children(folder_id, config)):
            if child.get("status") == "ERROR":
                which = f"{child.get('id')} ({child.get('name')!r})"
                fail(f"Document {which} in folder {folder_id} ended as ERROR", document)
            are_ready &= child.get("status") == "READY"
            if child.get("isFolder") and child.get("id") not in (None, *folder_ids):
                folder_ids.append(child["id"])
    return are_ready


def _children(folder_id: str, config: Config) -> Flow[list[dict[str, Any]]]:
    """The JSON of the documents that are directly inside a folder, from all pages."""
    query: dict[str, object] = {"limit": _LARGEST_PAGE}
    children: list[dict[str, Any]] = []
    while True:
        call: Call[Any] = Call(
            "GET", "/documents/{documentId}/children", path={"document_id": folder_id}, query=query
        )
        page = yield from load_page(config, call, BY_ENVELOPE)
        found = [item for item in page.items if isinstance(item, dict)]
        # A server that does not say whether there is more may repeat its last page for ever.
        if page.next is None or not found or found == children[-len(found) :]:
            return children + found
        children += found
        query = {**query, **page.next.query}
