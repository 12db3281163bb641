"""FastAPI's dependencies and lifespan."""

import asyncio
from typing import Annotated

import pytest
from fastapi import APIRouter, Depends, FastAPI, Header, HTTPException, Request
from starlette.routing import Mount

from nexus.web import wait_for_hooks
from nexus_async.fastapi import chat_router
from tests.web.fixtures import on
from tests.web.visitor import chunks, text_of

pytestmark = on("starlette")

CHAT = "/org/red/api/chat"
ROUTES = [
    *(("POST", ""), ("GET", ""), ("PATCH", "/c1"), ("DELETE", "/c1"), ("POST", "/c1/stop")),
    *(("GET", "/c1/messages"), ("GET", "/c1/stream"), ("POST", "/c1/messages/m/feedback")),
]


async def login(request: Request, tenant: str, x_user: Annotated[str, Header()] = ""):
    if not x_user:
        raise HTTPException(402)
    await request.body()  # as one that checks a signature would
    request.state.user = f"{x_user} of {tenant}"


@pytest.fixture
def router(site, client, server):
    return lambda **options: chat_router(client, server.deployment_id, store=site.store, **options)


@pytest.mark.parametrize("place", ["app", "include", "outer router", "app, with chat_routes"])
def test_dependencies_guard_every_route(site, router, routes, visit, server, place):
    def guard(here):
        return [Depends(login)] if place.startswith(here) else []

    site.app = app = FastAPI(dependencies=guard("app"))
    options = {"user": lambda request: request.state.user}
    if place.endswith("chat_routes"):
        app.router.routes.append(Mount("/org/{tenant}", routes=routes(**options)))
    else:
        outer = APIRouter(prefix="/org/{tenant}", dependencies=guard("outer"))
        outer.include_router(router(**options), dependencies=guard("include"))
        app.include_router(outer)
    browser, headers = visit(), {"X-User": "ada"}

    assert {browser.call(method, CHAT + path).status_code for method, path in ROUTES} == {402}
    assert browser.ask("Hi", path=CHAT, headers=headers) == "Hi"
    assert server.requests[0].json["externalUserId"] == "ada of red"
    histories = [f"{CHAT}/c1/messages", "/org/blue/api/chat/c1/messages"]
    found = [browser.call("GET", path, headers=headers).json()["messages"] for path in histories]
    assert list(map(len, found)) == [2, 0]
    assert app.openapi()["paths"] == {}


def test_the_apps_lifespan_waits_for_after_turn(site, router, visit, pause):
    site.app = app = FastAPI()
    app.include_router(router(anonymous=True, after_turn=lambda turn: pause(None, turn)))
    stream = chunks(visit().send("Hi"))
    assert pause.reached.wait(30)

    async def start_and_shut_down():
        async with app.router.lifespan_context(app):
            pass

    shutdown = asyncio.run_coroutine_threadsafe(start_and_shut_down(), site.loop)
    assert (wait_for_hooks(timeout=0.1), shutdown.done()) == (False, False)
    pause.resume.set()
    shutdown.result(30)
    assert text_of(stream) == "Hi"
