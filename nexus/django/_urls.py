"""The URL patterns of the chat routes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Unpack
from uuid import UUID

from django import urls
from django.conf import settings as project
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ImproperlyConfigured
from django.db.transaction import non_atomic_requests
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from nexus._client import NexusClient
from nexus.django._store import DjangoStore
from nexus.django._views import serve
from nexus.web._options import ChatOptions, PerRequest, RouteSettings
from nexus.web._routes.routes import ChatRoutes, Endpoint


def chat_urls(
    client: PerRequest[NexusClient, HttpRequest],
    deployment_id: PerRequest[str | UUID, HttpRequest],
    **options: Unpack[ChatOptions[HttpRequest]],
) -> list[urls.URLPattern]:
    """The routes that `useChat` talks to, to add to `urlpatterns`.

    Chats are kept in the project's database, so `INSTALLED_APPS` must have `"nexus.django"`.

    Args:
        client: A sync client, under ASGI too, or a function of the request that returns one.
            Neither its key nor a chat token reaches the browser.
        deployment_id: The deployment to chat with, or a function of the request that returns it.
        **options: `user` or `anonymous`, the hooks, and more. See `nexus.web.ChatOptions`.
    """
    settings = RouteSettings(NexusClient, client, deployment_id, options)
    settings.refuse_async_functions()
    if project.configured and not any(
        app.startswith("nexus.django") for app in project.INSTALLED_APPS
    ):
        raise ImproperlyConfigured(
            'The chat routes keep chats in your database. Add "nexus.django" to INSTALLED_APPS, '
            "and run: python manage.py migrate"
        )
    routes = ChatRoutes(settings, DjangoStore())

    by_path: dict[str, dict[str, Endpoint]] = {}
    for endpoint in routes.endpoints:
        by_path.setdefault(endpoint.path("<{}>").lstrip("/"), {})[endpoint.method] = endpoint
    patterns = []
    for path, endpoints in by_path.items():
        pattern = urls.path(path, _view(routes, endpoints))
        if "DELETE" in endpoints:
            pattern = _YieldingPattern(pattern.pattern, pattern.callback)
        patterns.append(pattern)
    return patterns


def _view(routes: ChatRoutes, endpoints: dict[str, Endpoint]) -> Callable[..., HttpResponseBase]:
    @csrf_exempt  # `ai` sends no token, so the routes check the origin instead
    @login_not_required  # `ai` would take the login page for an empty answer
    @require_http_methods(list(endpoints))
    def view(request: HttpRequest, /, **parameters: object) -> HttpResponseBase:
        return serve(routes, endpoints[str(request.method)], request, parameters)

    # Other workers must see a claim at once, and no transaction may wait for Nexus.
    for alias in project.DATABASES if project.configured else ["default"]:
        view = non_atomic_requests(alias)(view)
    return view


class _YieldingPattern(urls.URLPattern):
    """`path/<id>`, except where the project has a URL of its own, such as `path/feedback`.

    Django takes the first pattern that matches, whatever the method. Without this, the PATCH and
    DELETE routes would hide such URLs, and other chat routes that are mounted below this path.
    """

    def resolve(self, path: str) -> urls.ResolverMatch | None:
        if (match := super().resolve(path)) is None:
            return None
        all_routes = _routes(urls.get_resolver(urls.get_urlconf()).url_patterns, "/")
        is_taken = any(route.rstrip("/").endswith(f"/{path}") for route in all_routes)
        return None if is_taken else match


def _routes(patterns: Iterable[urls.URLPattern | urls.URLResolver], prefix: str) -> Iterator[str]:
    for entry in patterns:
        route = prefix + str(entry.pattern).strip("^$")
        if isinstance(entry, urls.URLResolver):
            yield from _routes(entry.url_patterns, route)
        else:
            yield route
