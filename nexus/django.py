"""A Django backend for the AI SDK's `useChat`, under WSGI or ASGI. Needs the `django` extra.

The views are sync under both, so `user` may query the ORM. Only a streamed body differs, since
Django reads one of the wrong kind to its end before it sends a byte.
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from nexus._client import NexusClient
from nexus._lazy import needs_extra
from nexus._relay.messages import Reply, Visit
from nexus._relay.relay import DEFAULT_MAX_BODY, DEFAULT_PATH, Relay
from nexus._stream import EventStream

with needs_extra("django"):
    from django import urls
    from django.contrib.auth.decorators import login_not_required
    from django.core.exceptions import ImproperlyConfigured
    from django.core.handlers.asgi import ASGIRequest
    from django.db.transaction import non_atomic_requests
    from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
    from django.views.decorators.csrf import csrf_exempt
    from django.views.decorators.http import require_http_methods

__all__ = ["chat_urls"]


def chat_urls(
    client: NexusClient,
    deployment_id: str | UUID,
    *,
    user: Callable[[HttpRequest], str | int | UUID | None] | None = None,
    path: str = DEFAULT_PATH,
    anonymous: bool = False,
    identity_secret: str | None = None,
    trusted_origins: Iterable[str] = (),
    max_body: int = DEFAULT_MAX_BODY,
) -> list[urls.URLPattern]:
    """The routes that `useChat` talks to, to add to `urlpatterns`.

    They are `POST path`, `GET path/<id>/stream` and `POST path/<id>/stop`. The project needs
    `SessionMiddleware`, as its session says whose a chat is.

    Args:
        client: A sync client, under ASGI too. No key or token reaches the browser.
        deployment_id: The deployment to chat with.
        user: Gives the id of a request's signed-in user, or `None`, which is answered with 401.
        path: Where `useChat` posts.
        anonymous: Let in visitors who are not signed in. Anybody can then start billed turns.
        identity_secret: The deployment's secret. Nexus ignores a user id that it has not signed.
        trusted_origins: Other origins whose pages may post, such as `https://app.example.com`.
        max_body: The most bytes in a request, in place of `DATA_UPLOAD_MAX_MEMORY_SIZE`.
    """
    relay = Relay(
        client,
        deployment_id,
        user=user,
        path=path,
        anonymous=anonymous,
        identity_secret=identity_secret,
        trusted_origins=trusted_origins,
        max_body=max_body,
    )

    def pattern(rule: str, method: str, route: Callable[..., Reply]) -> urls.URLPattern:
        @csrf_exempt  # `ai` sends no token; the relay checks the origin instead
        @login_not_required  # `ai` would take the login page for an empty answer
        @non_atomic_requests  # no transaction stays open while Nexus is waited for
        @require_http_methods([method])
        def view(request: HttpRequest, **arguments: str) -> HttpResponseBase:
            if not hasattr(request, "session"):
                raise ImproperlyConfigured("chat_urls needs SessionMiddleware in MIDDLEWARE.")
            visit = Visit(
                request.get_host(),
                request.headers.get,
                request.read,
                lambda: user and user(request),
                request.session,
            )
            return _response(request, route(visit, **arguments))

        return urls.path(rule.lstrip("/"), view)

    return [
        pattern(relay.path, "POST", relay.send),
        pattern(f"{relay.path}/<page_id>/stream", "GET", relay.replay),
        pattern(f"{relay.path}/<page_id>/stop", "POST", relay.stop),
    ]


def _response(request: HttpRequest, reply: Reply) -> HttpResponseBase:
    if isinstance(reply.body, bytes):
        return HttpResponse(reply.body, status=reply.status, headers=reply.headers)
    body = _OnItsOwnThread(reply.body) if isinstance(request, ASGIRequest) else reply.body
    return StreamingHttpResponse(body, status=reply.status, headers=reply.headers)


class _OnItsOwnThread(AsyncIterator[bytes]):
    """Reads a stream for an event loop. In a shared pool, a few slow turns would block the rest."""

    def __init__(self, stream: EventStream[bytes]) -> None:
        self._stream = stream
        self._thread = ThreadPoolExecutor(1, "nexus-chat")

    async def __anext__(self) -> bytes:
        loop = asyncio.get_running_loop()
        if data := await loop.run_in_executor(self._thread, next, self._stream, b""):
            return data
        raise StopAsyncIteration

    def close(self) -> None:
        self._stream.close()  # which wakes the thread
        self._thread.shutdown(wait=False)
