"""The routes that create documents and folders.

This server fetches nothing. So the documents of a website, a Google sheet or a cloud drive exist
and are processed, but they have no content for a query to find.
"""

from __future__ import annotations

import json
import mimetypes
import re
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from nexus.testing._server import rules
from nexus.testing._server.domains import documents
from nexus.testing._server.messages import JsonObject, ReceivedFile, ReceivedRequest, invalid
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import only
from nexus.testing._server.state import DocumentRecord, ServerState

_UNDECLARED = "application/octet-stream"
_TYPES = {
    "application/pdf": "PDF",
    "text/csv": "CSV",
    "text/": "TEXT",
    "application/json": "TEXT",
    "image/": "IMAGE",
    "audio/": "AUDIO",
}
_IMPORTED_TYPES = {"google-drive": "GOOGLE_DRIVE", "sharepoint": "SHAREPOINT"}
_TABS = ("Sheet1", "Sheet2")
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?---\r?\n(.*?\n)---\r?(?:\n|\Z)", re.DOTALL)


@handles("POST /documents/file")
def upload(state: ServerState, request: ReceivedRequest) -> JsonObject:
    file = next(file for file in request.files if file.field == "file")
    media_type = _media_type(file)
    fields = only(request.form, "description") | {
        "name": file.name,
        "type": next((kind for key, kind in _TYPES.items() if key in media_type), "UNKNOWN"),
        "sourceType": "FILE",
        "mimeType": media_type,
        "size": len(file.content),
        "metadata": _front_matter(file) | _form_metadata(request) or None,
    }
    return _info(documents.add(state, fields, file.content))


@handles("POST /documents/text")
def create_text(state: ServerState, request: ReceivedRequest) -> JsonObject:
    rules.check_length(request.json, "name", "content")
    content = request.json["content"].encode(errors="replace")
    fields = only(request.json, "name", "description", "metadata")
    fields |= {"type": "TEXT", "mimeType": "text/plain", "size": len(content)}
    return _info(documents.add(state, fields, content))


@handles("POST /documents/folder")
def create_folder(state: ServerState, request: ReceivedRequest) -> JsonObject:
    rules.check_length(request.json, "name")
    fields = only(request.json, "name", "parentId") | {"type": "FOLDER", "isFolder": True}
    return _info(documents.add(state, fields))


@handles("POST /documents/google-sheet")
def create_google_sheet(state: ServerState, request: ReceivedRequest) -> JsonObject:
    rules.check_length(request.json, "name", "url")
    sheet = {"type": "GOOGLE_SHEET", "sourceType": "GOOGLE_SHEET", "sourceUrl": request.json["url"]}
    folder = documents.add(state, sheet | {"name": request.json["name"], "isFolder": True})
    sheet["parentId"] = folder.row["id"]
    tabs = [_info(documents.add(state, sheet | {"name": name})) for name in _TABS]
    return {"folder": _info(folder), "sheets": tabs, "message": "The tabs are being processed."}


@handles("POST /documents/website")
def add_website(state: ServerState, request: ReceivedRequest) -> JsonObject:
    """In `sitemap` mode the pages are exactly `config.urls`, so there may be none."""
    body, url = request.json, request.json["url"]
    urls = body.get("config", {}).get("urls", []) if body["mode"] == "sitemap" else [url]
    pages = [{"name": _last_segment(page), "sourceUrl": page} for page in urls]
    shared = only(body, "metadata") | {"sourceType": "WEBSITE"}
    site = {"name": url, "sourceUrl": url, "type": "WEBSITE_FOLDER", "isFolder": True}
    folder = documents.add(state, shared | only(body, "description") | site)
    for page in pages:
        documents.add(state, shared | page | {"type": "WEBSITE_PAGE", "parentId": folder.row["id"]})
    return _info(folder)


@handles("POST /documents/imports/{provider}/import")
def import_items(state: ServerState, request: ReceivedRequest, provider: str) -> JsonObject:
    fields = only(request.json, "parentId") | {"type": _IMPORTED_TYPES.get(provider, "NOTION_PAGE")}
    created = [documents.add(state, fields | {"name": item}) for item in request.json["itemIds"]]
    return {
        "importedCount": len(created),
        "documents": [only(document.row, "id", "name", "status") for document in created],
    }


def _info(document: DocumentRecord) -> JsonObject:
    return only(document.row, "id", "name", "type", "status", "createdAt")


def _last_segment(url: str) -> str:
    try:
        return PurePosixPath(urlsplit(url).path).name
    except ValueError:
        raise invalid(f"{url!r} is not a URL") from None


def _media_type(file: ReceivedFile) -> str:
    if file.content_type != _UNDECLARED:
        return file.content_type
    suffix = PurePosixPath(file.name).suffix.lower()
    known = {".md": "text/markdown"} | mimetypes.types_map  # older Pythons lack Markdown
    return known.get(suffix, _UNDECLARED)


def _form_metadata(request: ReceivedRequest) -> JsonObject:
    try:
        metadata: JsonObject = json.loads(request.form.get("metadata", "{}"))
    except (ValueError, RecursionError):
        raise invalid("form.metadata must be JSON") from None
    rules.check_value(metadata, "DocumentMetadataInput", at="form.metadata")
    return metadata


def _front_matter(file: ReceivedFile) -> JsonObject:
    """The top-level values and lists in the YAML block that may open a text file."""
    block = _FRONT_MATTER.match(file.content)
    if not (block and file.name.lower().endswith((".md", ".txt"))):
        return {}
    metadata: JsonObject = {}
    items: list[str] = []
    for line in block[1].decode(errors="replace").splitlines():
        key, colon, value = line.partition(":")
        if line.lstrip().startswith("- "):
            items.append(_unquoted(line.lstrip()[2:]))
        elif colon and key[:1].isalnum():
            value, items = value.strip(), []
            if value.startswith("["):
                items += map(_unquoted, filter(str.strip, value.strip("[]").split(",")))
                value = ""
            metadata[key.strip()] = _unquoted(value) if value else items
    return metadata


def _unquoted(text: str) -> str:
    return text.strip().strip("\"'")
