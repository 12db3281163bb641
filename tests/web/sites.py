"""A Flask app and a Django project on real sockets, each with sign-in and the chat routes."""

import contextlib
import socket
import threading

import django
import flask
import uvicorn
from django.conf import settings
from django.contrib import auth
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.http import HttpResponse
from django.urls import clear_url_caches, path
from werkzeug.serving import make_server

from nexus.django import chat_urls
from nexus.flask import chat_blueprint

urlpatterns = []


class FlaskSite:
    routes = staticmethod(chat_blueprint)

    def __init__(self):
        self.app = None
        self.serving = _threaded(make_server("127.0.0.1", 0, self._call, threaded=True))

    def _call(self, environ, start_response):
        return self.app(environ, start_response)

    @staticmethod
    def user(request):
        return flask.session.get("uid")

    def install(self, *blueprints):
        app = flask.Flask(__name__)
        app.config.update(SECRET_KEY="test", MAX_CONTENT_LENGTH=2**20)
        app.add_url_rule("/in/<name>", "in", lambda name: flask.session.update(uid=name) or "")
        app.add_url_rule("/out", "out", lambda: flask.session.pop("uid"))
        for blueprint in blueprints:
            app.register_blueprint(blueprint)
        self.app = app


class DjangoSite:
    routes = staticmethod(chat_urls)

    def __init__(self, *, asgi):
        if asgi:
            self.serving = _uvicorn(get_asgi_application())
        else:  # what `runserver` uses, which refuses hop-by-hop headers
            server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
            server.set_app(get_wsgi_application())
            self.serving = _threaded(server)

    @staticmethod
    def user(request):
        return request.user.get_username() or None  # a query

    def install(self, *mounts):
        from django.contrib.auth.decorators import login_not_required

        @login_not_required
        def sign_in(request, name):
            auth.login(request, auth.get_user_model().objects.get_or_create(username=name)[0])
            return HttpResponse()

        urlpatterns[:] = [
            path("in/<name>", sign_in),
            path("out", lambda request: auth.logout(request) or HttpResponse()),
            *(pattern for mount in mounts for pattern in mount),
        ]
        clear_url_caches()


def set_up_django(database):
    """A project with every stock setting that is known to get in a chat's way."""
    settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        LOGGING_CONFIG=None,
        TIME_ZONE=None,
        INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")],
        MIDDLEWARE=[
            "django.middleware.gzip.GZipMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.auth.middleware.LoginRequiredMiddleware",
            "django.middleware.http.ConditionalGetMiddleware",
        ],
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": database,
                "ATOMIC_REQUESTS": True,
                "OPTIONS": {"init_command": "PRAGMA synchronous=OFF", "timeout": 30},
            }
        },
    )
    django.setup()
    call_command("migrate", verbosity=0)
    connections.close_all()


@contextlib.contextmanager
def _threaded(server):
    # Accepted sockets inherit it. Without it each small response waits 40 ms for an ACK.
    server.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    thread = threading.Thread(target=server.serve_forever, args=[0.01], daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    thread.join()
    server.server_close()


@contextlib.contextmanager
def _uvicorn(app):
    config = uvicorn.Config(app, lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
