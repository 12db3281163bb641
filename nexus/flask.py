"""A Flask backend for the AI SDK's `useChat`. Needs the `flask` extra."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from uuid import UUID

from nexus._client import NexusClient
from nexus._lazy import needs_extra
from nexus._relay.messages import Reply, Visit
from nexus._relay.relay import DEFAULT_MAX_BODY, DEFAULT_PATH, Relay

with needs_extra("flask"):
    from flask import Blueprint, Request, Response, current_app, request, session
    from flask.sessions import NullSession

__all__ = ["chat_blueprint"]


def chat_blueprint(
    client: NexusClient,
    deployment_id: str | UUID,
    *,
    user: Callable[[Request], str | int | UUID | None] | None = None,
    path: str = DEFAULT_PATH,
    anonymous: bool = False,
    identity_secret: str | None = None,
    trusted_origins: Iterable[str] = (),
    max_body: int = DEFAULT_MAX_BODY,
) -> Blueprint:
    """The routes that `useChat` talks to, for `app.register_blueprint`.

    They are `POST path`, `GET path/<id>/stream` and `POST path/<id>/stop`. The app needs a
    `secret_key`, as its session says whose a chat is.

    Args:
        client: Its key never reaches the browser, and nor does a chat token.
        deployment_id: The deployment to chat with.
        user: Gives the id of a request's signed-in user, or `None`, which is answered with 401.
        path: Where `useChat` posts.
        anonymous: Let in visitors who are not signed in. Anybody can then start billed turns.
        identity_secret: The deployment's secret. Nexus ignores a user id that it has not signed.
        trusted_origins: Other origins whose pages may post, such as `https://app.example.com`.
        max_body: The most bytes in a request, in place of the app's `MAX_CONTENT_LENGTH`.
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
    # Named after the path, so that an app can register several.
    blueprint = Blueprint("nexus" + relay.path.replace(".", "_"), __name__)

    def add(rule: str, method: str, route: Callable[..., Reply]) -> None:
        def view(**arguments: str) -> Response:
            if isinstance(session, NullSession):  # Flask would say so only once a turn is billed
                raise RuntimeError("chat_blueprint needs a session: set the app's secret_key.")
            visit = Visit(
                request.host, request.headers.get, _read, lambda: user and user(request), session
            )
            reply = route(visit, **arguments)
            return current_app.response_class(reply.body, reply.status, dict(reply.headers))

        blueprint.add_url_rule(rule, route.__name__, view, methods=[method])

    chat = relay.path.rstrip("/") + "/<page_id>"
    add(relay.path, "POST", relay.send)
    add(f"{chat}/stream", "GET", relay.replay)
    add(f"{chat}/stop", "POST", relay.stop)
    return blueprint


def _read(most: int) -> bytes:
    request.max_content_length = most
    return request.get_data()  # not the stream, which a `before_request` may have used up
