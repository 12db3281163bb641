"""The options of the chat routes, and their checks. A mistake is reported at start-up."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, Final, Generic, TypeAlias, TypedDict, TypeVar
from uuid import UUID

from nexus._core.flow.callbacks import check_callback
from nexus._core.http.urls import fill_route
from nexus.web._hooks import ChatTurn, Feedback, FinishedTurn, UserId
from nexus.web._runtime import AnyDriver, Runtime

R = TypeVar("R")
T = TypeVar("T")

PerRequest: TypeAlias = T | Callable[[R], T | Awaitable[T]]
"""A value, or a function of the request that returns it."""

_HOOKS: Final = ("user", "before_turn", "after_turn", "on_feedback")
_DEFAULT_PATH: Final = "/api/chat"
_DEFAULT_MAX_BODY: Final = 32 * 2**20


class ChatOptions(TypedDict, Generic[R], total=False):
    """The options of `chat_blueprint`, `chat_urls`, `chat_router` and `chat_routes`.

    Only the last two take functions that are `async def`.
    """

    user: Callable[[R], UserId | Awaitable[UserId | None] | None] | None
    """Returns the id of a request's signed-in user, or `None`, which is refused with 401."""

    anonymous: bool
    """Let in visitors who are not signed in. Anybody can then start billed turns."""

    path: str
    """Where `useChat` posts. The default is `/api/chat`."""

    before_turn: Callable[[R, ChatTurn], str | Awaitable[str | None] | None] | None
    """Runs before a message is sent. It may raise `Refusal`, or return other text to send."""

    after_turn: Callable[[FinishedTurn], object] | None
    """Runs once for each turn, when its answer is stored. If it raises, that is logged."""

    on_feedback: Callable[[Feedback], object] | None
    """Runs when a visitor's feedback on an answer changes. If it raises, that is logged."""

    tool_details: bool | Iterable[str]
    """Let the browser see the input and output of all tools, or of those with these names."""

    inbox: bool
    """Show what people send from the Nexus inbox. With `False`, no conversation is ever read."""

    identity_secret: PerRequest[str | None, R]
    """The deployment's secret. Nexus ignores a user id that is not signed with it."""

    trusted_origins: Iterable[str]
    """Other origins whose pages may post, such as `https://app.example.com`."""

    max_body: int
    """The most bytes in a request, in place of the framework's limit. The default is 32 MiB."""


class RouteSettings:
    """The checked arguments of one set of routes."""

    def __init__(
        self,
        client_type: type[Any],
        client: object,
        deployment_id: object,
        options: ChatOptions[Any],
    ) -> None:
        if unknown := sorted(options.keys() - ChatOptions.__annotations__.keys()):
            raise TypeError(f"The chat routes have no option {unknown[0]!r}")
        self.user = options.get("user")
        self.before_turn = options.get("before_turn")
        self.after_turn = options.get("after_turn")
        self.on_feedback = options.get("on_feedback")
        self.anonymous = _checked_flag("anonymous", options.get("anonymous", False))
        self.inbox = _checked_flag("inbox", options.get("inbox", True))
        self.is_tool_public = _tool_test(options.get("tool_details", False))
        self.trusted_origins = options.get("trusted_origins", ())
        self.max_body = options.get("max_body", _DEFAULT_MAX_BODY)
        self.path = _checked_path(options.get("path", _DEFAULT_PATH))

        if self.user is None and not self.anonymous:
            raise TypeError("Nobody could chat: pass user=, or anonymous=True to let everybody in")
        if not isinstance(self.max_body, int) or self.max_body < 1:
            raise ValueError(f"max_body must be a positive number of bytes, not {self.max_body!r}")

        secret = options.get("identity_secret")
        self.driver = _Choice(client, lambda value: _driver_of(value, client_type))
        self.deployment_id = _Choice(deployment_id, _checked_deployment_id)
        self.identity_secret = _Choice(secret, _checked_secret)

        hooks = {name: options.get(name) for name in _HOOKS}
        for name, hook in hooks.items():
            if hook is not None and not callable(hook):
                raise TypeError(f"{name} must be a function, not {type(hook).__name__}")
        chosen = {"client": client, "deployment_id": deployment_id, "identity_secret": secret}
        self._may_be_functions: dict[str, object] = {**hooks, **chosen}

    def refuse_async_functions(self) -> None:
        """For Flask and Django, which would never await them."""
        for name, value in self._may_be_functions.items():
            if callable(value):
                check_callback(name, value)


class _Choice(Generic[T]):
    """A value that is either fixed and checked now, or chosen and checked for each request."""

    def __init__(self, given: object, check: Callable[[Any], T]) -> None:
        self._given = given
        self._check = check
        if not callable(given):
            check(given)

    async def choose(self, runtime: Runtime, request: object) -> T:
        given = self._given
        return self._check(await runtime.call(given, request) if callable(given) else given)


def _checked_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):  # "false", from the environment, would be true
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return value


def _tool_test(tool_details: object) -> Callable[[object], bool]:
    """Tells from a tool's name whether the browser may see its details."""
    if isinstance(tool_details, bool):
        return lambda name: tool_details
    if isinstance(tool_details, Iterable) and not isinstance(tool_details, str | Mapping):
        names = tuple(tool_details)
        if all(isinstance(name, str) for name in names):
            return lambda name: name in names
    raise TypeError(f"tool_details must be True, False or a list of names, not {tool_details!r}")


def _driver_of(client: Any, client_type: type[Any]) -> AnyDriver:
    if not isinstance(client, client_type):
        raise TypeError(
            f"These routes take a client of type {client_type.__name__}, "
            f"not {type(client).__name__}"
        )
    driver: AnyDriver = client._driver
    return driver


def _checked_deployment_id(deployment_id: str | UUID) -> str:
    fill_route("{}", {"deployment_id": deployment_id})  # raises if it cannot go in a URL
    return str(deployment_id).strip()


def _checked_secret(secret: object) -> str | None:
    if secret is None:
        return None
    if not isinstance(secret, str):
        raise TypeError(f"identity_secret must be a str, not {type(secret).__name__}")
    if not secret.strip():
        raise ValueError("identity_secret is blank")
    return secret.strip()


def _checked_path(path: str) -> str:
    if re.search(r"[<>{}?#:]", path):
        raise ValueError(
            f"path must be a plain path such as {_DEFAULT_PATH!r}, not {path!r}. "
            "For URL parameters, mount the routes below a prefix that has them."
        )
    return "/" + path.strip().strip("/")
