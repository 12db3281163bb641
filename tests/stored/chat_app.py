"""A site of each framework, for gunicorn and uvicorn. `workers.py` starts it.

The user is always `ada`, and the routes are below `/org/<tenant>`. `after_turn` notes each turn in
the file `turns`. For the message "Take your time", it first waits for the file `go`.
"""

import asyncio
import atexit
import contextlib
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from nexus import NexusClient

DATABASE = os.environ["DATABASE_URL"]
DEPLOYMENT = os.environ["NEXUS_DEPLOYMENT_ID"]

urlpatterns = []


def after_turn(turn):
    if turn.text == "Take your time":
        Path("waiting").touch()
        while not Path("go").exists():
            time.sleep(0.01)
    with Path("turns").open("a") as turns:
        turns.write(json.dumps([turn.id, turn.outcome, turn.message.text[:100]]) + "\n")


@atexit.register  # before the routes are imported, so it runs after their own function
def linger():
    """Exit slowly, as an app does that flushes its telemetry."""
    while Path("linger").exists():
        Path("exiting").touch()
        time.sleep(0.01)


OPTIONS = {"user": lambda request: "ada", "after_turn": after_turn}


def flask():
    from flask import Flask

    from nexus.flask import chat_blueprint

    app = Flask(__name__)
    chats = chat_blueprint(NexusClient(), DEPLOYMENT, store=DATABASE, **OPTIONS)
    app.register_blueprint(chats, url_prefix="/org/<tenant>")
    return app


def fastapi():
    from fastapi import FastAPI

    from nexus_async import AsyncNexusClient
    from nexus_async.fastapi import chat_router

    @contextlib.asynccontextmanager
    async def lifespan(app):
        yield
        await asyncio.to_thread(linger)

    app = FastAPI(lifespan=lifespan)
    chats = chat_router(AsyncNexusClient(), DEPLOYMENT, store=DATABASE, **OPTIONS)
    app.include_router(chats, prefix="/org/{tenant}")
    return app


def wsgi():
    from django.core.wsgi import get_wsgi_application

    _set_up_django()
    return get_wsgi_application()


def asgi():
    from django.core.asgi import get_asgi_application

    from nexus.web import wait_for_hooks

    _set_up_django()
    django_application = get_asgi_application()

    async def application(scope, receive, send):
        if scope["type"] != "lifespan":
            return await django_application(scope, receive, send)
        await receive()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await asyncio.to_thread(wait_for_hooks)
        await asyncio.to_thread(linger)
        return await send({"type": "lifespan.shutdown.complete"})

    return application


def _set_up_django():
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connections
    from django.urls import include, path

    from nexus.django import chat_urls

    settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        LOGGING_CONFIG=None,
        INSTALLED_APPS=["nexus.django"],
        DATABASES={"default": _django_database(urlsplit(DATABASE))},
    )
    django.setup()
    urlpatterns.append(
        path("org/<tenant>/", include(chat_urls(NexusClient(), DEPLOYMENT, **OPTIONS)))
    )
    with ThreadPoolExecutor(1) as thread:  # uvicorn builds the app on its event loop
        thread.submit(call_command, "migrate", verbosity=0).result()
        thread.submit(connections.close_all)


def _django_database(url):
    backend = url.scheme.partition("+")[0]
    if backend == "sqlite":
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": url.path[1:]}
    if backend == "mysql":
        import pymysql

        pymysql.install_as_MySQLdb()
    return {
        "ENGINE": f"django.db.backends.{backend}",
        "NAME": url.path[1:],
        "HOST": url.hostname,
        "PORT": url.port,
        "USER": url.username,
        "OPTIONS": dict(parse_qsl(url.query)),
    }
