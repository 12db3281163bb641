"""A Flask backend for the AI SDK's `useChat`. Needs the `flask` extra."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping
from functools import partial, update_wrapper
from typing import Unpack
from uuid import UUID

from nexus._client import NexusClient
from nexus._lazy import needs_extra
from nexus.web._http import WebRequest
from nexus.web._options import ChatOptions, PerRequest, RouteSettings
from nexus.web._routes.routes import ChatRoutes, Endpoint
from nexus.web._runtime import ThreadRuntime, run

with needs_extra("flask"):
    from flask import Blueprint, Flask, Request, Response, current_app, request, session

    from nexus.web._store.sql import SqlStore, StoreOption

__all__ = ["chat_blueprint"]


def chat_blueprint(
    client: PerRequest[NexusClient, Request],
    deployment_id: PerRequest[str | UUID, Request],
    *,
    store: StoreOption | None = None,
    **options: Unpack[ChatOptions[Request]],
) -> Blueprint:
    """The routes that `useChat` talks to, for `app.register_blueprint`.

    Args:
        client: The client, or a function of the request that returns it. Neither its key nor a
            chat token reaches the browser.
        deployment_id: The deployment to chat with, or a function of the request that returns it.
        store: Where chats are kept: a database URL such as `sqlite:///chats.db`, or a SQLAlchemy
            `Engine`. It is required. The tables are created on first use.
        **options: `user` or `anonymous`, the hooks, and more. See `nexus.web.ChatOptions`.
    """
    settings = RouteSettings(NexusClient, client, deployment_id, options)
    settings.refuse_async_functions()
    routes = ChatRoutes(settings, SqlStore(store))

    def view(endpoint: Endpoint, /, **_: object) -> Response:
        # Background work gets an app context, so that `after_turn` can use the app's extensions.
        runtime = ThreadRuntime(current_app.app_context)
        response = run(routes.serve(endpoint, _web_request(settings.max_body), runtime))
        if not isinstance(body := response.body, bytes):
            _with_body(b"")  # that work keeps the request alive, among its context variables
        content = body if isinstance(body, bytes) else body.read()
        return current_app.response_class(content, response.status, dict(response.headers))

    # Named after the path, so that an app can register several.
    blueprint = Blueprint("nexus" + settings.path.replace(".", "_"), __name__)
    for endpoint in routes.endpoints:
        # Extensions such as Flask-WTF and Flask-Limiter read a view's module and name.
        named = update_wrapper(partial(view, endpoint), view)
        blueprint.add_url_rule(
            endpoint.path("<{}>"), endpoint.name, named, methods=[endpoint.method]
        )
    return blueprint


def _web_request(max_body: int) -> WebRequest:
    return WebRequest(
        native=request,
        host=request.host,
        path=request.path,
        is_secure=request.is_secure,
        parameters=_url_parameters(current_app),
        header=request.headers.get,
        cookie=request.cookies.get,
        query=request.args.get,
        session=session.get,
        copy_body=partial(_copy_body, max_body),
        with_body=_with_body,
    )


def _url_parameters(app: Flask) -> Mapping[str, object]:
    """Match the URL again, in case a `url_value_preprocessor` has taken the tenant out."""
    adapter = app.create_url_adapter(request)
    assert adapter is not None
    return adapter.match()[1]


def _copy_body(max_body: int, write: Callable[[bytes], None]) -> None:
    request.max_content_length = max_body + 1  # so that the refusal is ours, in a plain sentence
    while piece := request.stream.read(2**16):
        write(piece)
    write(request.get_data(cache=False))  # empty, unless the app has read the body already


def _with_body(body: bytes) -> Request:
    request.stream = io.BytesIO(body)
    return request
