"""Requests and responses as plain data, independent of any HTTP library."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any

import attrs

JsonObject = dict[str, Any]


@attrs.frozen
class ReceivedFile:
    """A file that was uploaded to a `LocalNexus`.

    Attributes:
        field: The name of its multipart part.
        name: Its file name.
        content_type: Its declared media type.
        content: Its bytes.
    """

    field: str
    name: str
    content_type: str
    content: bytes = attrs.field(repr=lambda content: f"<{len(content)} bytes>")


@attrs.frozen
class ReceivedRequest:
    """A request that reached a `LocalNexus`, whatever the response was.

    Attributes:
        method: The HTTP verb.
        path: The path as sent, without `/api/public/v1` or the query: `/agents/a1`.
        query: Each query key with all of its values.
        headers: The headers, with lower-case keys.
        json: The JSON body, or `None`.
        form: The text parts of a multipart body.
        files: The file parts of a multipart body.
    """

    method: str
    path: str
    query: dict[str, list[str]]
    headers: dict[str, str] = attrs.field(repr=False)
    json: Any = None
    form: dict[str, str] = attrs.Factory(dict)
    files: list[ReceivedFile] = attrs.Factory(list)


@attrs.frozen
class OutgoingResponse:
    """A complete response. A body that is not `str` is sent as JSON."""

    body: JsonObject | str
    status: int = 200
    media_type: str = "application/json"
    headers: dict[str, str] = attrs.Factory(dict)


class Rejection(Exception):
    """Raised anywhere to respond with the API's error envelope."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        error = {"code": code, "message": message}
        self.response = OutgoingResponse({"success": False, "error": error}, status)


def with_status(status: int, message: str) -> Rejection:
    """An error whose code is the name of its status."""
    code = next((known.name for known in HTTPStatus if known == status), f"HTTP_{status}")
    return Rejection(status, code, message)


def invalid(message: str) -> Rejection:
    """The 400 for a request that breaks a rule."""
    return Rejection(400, "VALIDATION_ERROR", message)


def not_found(what: str) -> Rejection:
    """The 404 for an id that names nothing."""
    return Rejection(404, "NOT_FOUND", f"{what} not found")


def conflict(message: str) -> Rejection:
    """The 409 for a name that is taken, or a row in the wrong state."""
    return Rejection(409, "CONFLICT", message)


def success(data: Any, **envelope: Any) -> OutgoingResponse:
    """`data` in the API's envelope."""
    return OutgoingResponse({"success": True, "data": data, **envelope})
