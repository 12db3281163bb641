"""A site of each framework on a real socket, with sign-in and the chat routes.

`install` takes sets of routes. With `tenants=True` they are served below `/org/<tenant>`.
"""

import asyncio
import contextlib
import json
import socket
import threading
from urllib.parse import quote, unquote

import django
import fastapi
import flask
import pymysql
import sqlalchemy
import uvicorn
from django.conf import settings
from django.contrib import auth
from django.core.asgi import get_asgi_application
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.http import HttpResponse
from django.urls import clear_url_caches, include, path
from starlette.routing import Mount
from werkzeug.serving import make_server

from nexus import NexusClient
from nexus.django import chat_urls
from nexus.flask import chat_blueprint
from nexus_async import AsyncNexusClient
from nexus_async.starlette import chat_routes

urlpatterns = []


class FlaskSite:
    connect = NexusClient

    def __init__(self, store):
        self.store = store
        self.app = None
        self.serving = serving(make_server("127.0.0.1", 0, self._call, threaded=True))

    def _call(self, environ, start_response):
        return self.app(environ, start_response)

    def routes(self, *arguments, **options):
        return chat_blueprint(*arguments, **{"store": self.store, **options})

    @staticmethod
    def user(request):
        return flask.session.get("uid")

    @staticmethod
    def tenant(request):
        return request.view_args["tenant"]

    def install(self, *blueprints, tenants=False):
        app = flask.Flask(__name__)
        app.config.update(SECRET_KEY="test", MAX_CONTENT_LENGTH=2**20)
        app.add_url_rule("/in/<name>", "in", lambda name: flask.session.update(uid=name) or "")
        app.add_url_rule("/out", "out", lambda: flask.session.pop("uid"))
        app.add_url_rule(
            "/session",
            "set",
            lambda: flask.session.update(flask.request.json) or "",
            methods=["PUT"],
        )
        for blueprint in blueprints:
            app.register_blueprint(blueprint, url_prefix="/org/<tenant>" if tenants else None)
        self.app = app


class DjangoSite:
    connect = NexusClient
    routes = staticmethod(chat_urls)

    def __init__(self, *, asgi):
        if asgi:
            self.serving = _uvicorn(get_asgi_application(), asyncio.Runner())
        else:  # what `runserver` uses, which refuses hop-by-hop headers
            server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
            server.socket.listen(128)
            server.set_app(get_wsgi_application())
            self.serving = serving(server)

    @staticmethod
    def user(request):
        return request.user.get_username() or None  # a query

    @staticmethod
    def tenant(request):
        return request.resolver_match.kwargs["tenant"]

    def install(self, *mounts, tenants=False):
        from django.contrib.auth.decorators import login_not_required
        from django.views.decorators.csrf import csrf_exempt

        @login_not_required
        def sign_in(request, name):
            auth.login(request, auth.get_user_model().objects.get_or_create(username=name)[0])
            return HttpResponse()

        @csrf_exempt
        @login_not_required
        def set_session(request):
            request.session.update(json.loads(request.body))
            return HttpResponse()

        chats = [pattern for mount in mounts for pattern in mount]
        urlpatterns[:] = [
            path("in/<name>", sign_in),
            path("session", set_session),
            path("org/<slug:tenant>/" if tenants else "", include(chats)),
            path("out", lambda request: auth.logout(request) or HttpResponse()),
        ]
        clear_url_caches()


class StarletteSite:
    def __init__(self, store):
        self.store = store
        self.app = None
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.loop = self._runner.get_loop()
        self.serving = _uvicorn(self._call, self._runner)

    async def _call(self, scope, receive, send):
        await self.app(scope, receive, send)

    @contextlib.contextmanager
    def connect(self, *arguments, **options):
        client = AsyncNexusClient(*arguments, **options)
        yield client
        asyncio.run_coroutine_threadsafe(_shut_down(client), self.loop).result()

    def routes(self, *arguments, **options):
        return chat_routes(*arguments, **{"store": self.store, **options})

    @staticmethod
    def user(request):
        return unquote(request.cookies.get("uid", ""))

    @staticmethod
    def tenant(request):
        return request.path_params["tenant"]

    def install(self, *mounts, tenants=False):
        app = fastapi.FastAPI()

        @app.get("/in/{name}")
        async def sign_in(name: str, response: fastapi.Response):
            response.set_cookie("uid", quote(name))

        @app.get("/out")
        async def sign_out(response: fastapi.Response):
            response.delete_cookie("uid")

        chats = [route for mount in mounts for route in mount]
        app.router.routes += [Mount("/org/{tenant}", routes=chats)] if tenants else chats
        self.app = app


async def _shut_down(client):
    """End the turns that a test has left open, as the end of a worker would."""
    tasks = [task for task in asyncio.all_tasks() if task.get_name() == "nexus-chat"]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    await client.close()


def build_site(name, store):
    if name in ("wsgi", "asgi"):
        return DjangoSite(asgi=name == "asgi")
    return {"flask": FlaskSite, "starlette": StarletteSite}[name](store)


def set_up_django(database_url):
    """A project with every stock setting that is known to get in a chat's way."""
    url = sqlalchemy.make_url(database_url)
    if url.get_backend_name() == "sqlite":
        options = {"init_command": "PRAGMA synchronous=OFF", "timeout": 30}
        options["transaction_mode"] = "IMMEDIATE"  # else an atomic request fails and does not wait
        database = {"ENGINE": "django.db.backends.sqlite3", "OPTIONS": options}
    else:
        pymysql.install_as_MySQLdb()
        address = {
            "HOST": url.host,
            "PORT": url.port,
            "USER": url.username,
            "OPTIONS": {**url.query},
        }
        database = {"ENGINE": f"django.db.backends.{url.get_backend_name()}", **address}
    databases = {"default": {**database, "NAME": url.database, "ATOMIC_REQUESTS": True}}
    if settings.configured:  # `interop/databases` has moved on to its next server
        del connections["default"]
        connections.settings.update(connections.configure_settings(databases))
        return
    settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        LOGGING_CONFIG=None,
        TIME_ZONE=None,
        INSTALLED_APPS=[
            *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")),
            "nexus.django",
        ],
        MIDDLEWARE=[
            "django.middleware.gzip.GZipMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.auth.middleware.LoginRequiredMiddleware",
            "django.middleware.http.ConditionalGetMiddleware",
        ],
        DATABASES=databases,
    )
    django.setup()


@contextlib.contextmanager
def serving(server):
    # Accepted sockets inherit it. Without it each small response waits 40 ms for an ACK.
    server.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    thread = threading.Thread(target=server.serve_forever, args=[0.01], daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    thread.join()
    server.server_close()


@contextlib.contextmanager
def _uvicorn(app, runner):
    config = uvicorn.Config(
        app, interface="asgi3", lifespan="off", log_config=None, timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)

    def serve(listener):
        with runner:
            runner.run(server.serve([listener]))

    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=serve, args=[listener], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
