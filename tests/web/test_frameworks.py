"""What is particular to one framework or one kind of server."""

import asyncio
import contextlib
import contextvars
import http.client
import json
import subprocess
import sys
import threading
import time

import flask
import pytest
from django.contrib.auth import get_user_model
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection, connections
from django.db.backends.signals import connection_created
from django.test import Client, modify_settings, override_settings
from werkzeug.routing import BaseConverter

from tests.web.fixtures import everywhere, on
from tests.web.visitor import chunks, first_words, message, text_of, wait_until


@on("flask")
def test_flask_needs_no_secret_key(site, mount, visit):
    mount(user=None, anonymous=True)
    site.app.secret_key = None

    assert visit().ask("Hi") == "Hi"


@on("flask")
def test_flask_hooks_may_read_the_body_first(site, visit):
    @site.app.before_request
    def audit():
        flask.request.get_data()

    assert visit("ada").ask("Hi") == "Hi"


@on("flask")
def test_flask_gives_after_turn_the_apps_context(ada, mount):
    seen = []
    mount(after_turn=lambda turn: seen.append(flask.current_app.secret_key))
    ada.ask("Hi")

    assert seen == ["test"]


@on("flask")
def test_flask_keeps_tenants_apart_that_the_app_converts_or_takes_out(site, routes, visit):
    class Tenant(BaseConverter):
        def to_python(self, value):
            return ValueError("every tenant prints alike")

    site.app = app = flask.Flask(__name__)
    app.url_map.converters["tenant"] = Tenant
    app.url_value_preprocessor(lambda endpoint, values: values.pop("tenant"))
    app.register_blueprint(routes(user=lambda request: "ada"), url_prefix="/<tenant:tenant>")
    ada = visit()
    ada.ask("Hi", path="/red/api/chat")

    assert ada.texts(path="/red/api/chat") == ["Hi", "Hi"]
    assert ada.texts(path="/blue/api/chat") == ada.chats("/blue/api/chat")["chats"] == []


@on("wsgi")
def test_django_without_the_app_fails_at_start_up(routes):
    with (
        modify_settings(INSTALLED_APPS={"remove": "nexus.django"}),
        pytest.raises(ImproperlyConfigured, match=r'Add "nexus\.django" to INSTALLED_APPS'),
    ):
        routes()


@on("wsgi")
def test_django_has_a_migration_for_every_model(site):
    call_command("makemigrations", "nexus", check=True, dry_run=True, verbosity=0)
    connections.close_all()


@on("wsgi")
def test_djangos_test_client_keeps_a_visitor_without_sessions(mount):
    mount(user=None, anonymous=True)
    with override_settings(MIDDLEWARE=[]):
        browser = Client(SERVER_NAME="127.0.0.1")
        response = browser.post(
            "/api/chat", {"id": "c1", "messages": [message("Hi")]}, "application/json"
        )

        assert response.getvalue().endswith(b"[DONE]\n\n")
        assert len(browser.get("/api/chat/c1/messages").json()["messages"]) == 2


def test_djangos_test_database_in_memory_can_be_read_while_an_answer_is_stored(server):
    program = f"""
import django
from django.conf import settings
from django.db import connection
from django.test import Client
from nexus import NexusClient
from nexus.django import chat_urls

database = {{"ENGINE": "django.db.backends.sqlite3"}}
settings.configure(
    ALLOWED_HOSTS=["testserver"],
    ROOT_URLCONF="__main__",
    INSTALLED_APPS=["nexus.django"],
    DATABASES={{"default": database}},
)
django.setup()
connection.creation.create_test_db(verbosity=0)
client = NexusClient({server.api_key!r}, {server.url!r})
urlpatterns = chat_urls(client, {server.deployment_id!r}, user=lambda request: 1)
browser = Client()
for chat in "abcdefghijklmno":
    browser.post("/api/chat", {{"id": chat, "messages": [{message("Hi")!r}]}}, "application/json")
    while len(browser.get(f"/api/chat/{{chat}}/messages").json()["messages"]) < 2:
        pass
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert (result.returncode, result.stderr) == (0, "")


@on("wsgi", "asgi")
def test_django_holds_no_transaction_while_it_waits_for_nexus(ada, mount, server):
    mount(user=lambda request: f"in a transaction: {connection.in_atomic_block}")
    ada.ask("Hi")

    assert server.requests[0].json["externalUserId"] == "in a transaction: False"


@on("wsgi", "asgi")
def test_django_holds_no_connection_while_a_stream_is_open(ada, mount, server):
    opened, users = [], []

    def note(connection, **_):
        opened.append(connection)

    def before_turn(request, turn):
        request.session["seen"] = True  # which the middleware saves after the view

    mount(
        before_turn=before_turn,
        after_turn=lambda turn: users.extend(get_user_model().objects.all()),
    )
    server.reply("one two", hold_after=3)
    connection_created.connect(note)
    stream = chunks(ada.send("Hi"))
    first_words(stream)

    assert {each.connection for each in opened} == {None}
    server.release()
    assert text_of(stream) == "two"
    assert "ada" in [user.username for user in users]
    assert {each.connection for each in opened} == {None}


@on("flask", "wsgi")
@pytest.mark.parametrize("keep_alive", [600])
def test_wsgi_frees_the_thread_of_a_browser_that_left_a_silent_turn(site, mount, server):
    threads = []
    mount(user=lambda request: threads.append(threading.current_thread()) or "ada")
    server.reply("one", hold_after=0)
    with contextlib.closing(_posting(site)) as browser, browser.getresponse() as response:
        assert response.status == 200

    wait_until(lambda: not threads[0].is_alive())


@on("asgi", "starlette")
def test_asgi_stores_a_turn_whose_visitor_left_before_it_began(site, mount, pause, finished):
    mount(user=lambda request: "ada", before_turn=pause)
    with contextlib.closing(_posting(site)):
        assert pause.reached.wait(30)
    time.sleep(0.1)  # for the server to notice
    pause.resume.set()

    wait_until(lambda: finished)
    assert finished[0].message.text == "Hi"


def _posting(site):
    browser = http.client.HTTPConnection(site.url.removeprefix("http://"))
    browser.request("POST", "/api/chat", json.dumps({"id": "c1", "messages": [message("Hi")]}))
    return browser


@on("asgi")
def test_no_thread_is_left_once_all_turns_have_ended(ada):
    before = set(threading.enumerate())
    ada.ask("Hi")

    wait_until(lambda: "nexus-chat" not in [t.name for t in set(threading.enumerate()) - before])


@on("starlette")
def test_starlette_awaits_async_functions_and_runs_plain_ones_off_the_loop(
    visit, site, server, client, mount
):
    loops = []

    def returning(value):
        async def function(*arguments):
            loops.append(asyncio.get_running_loop())
            return value

        return function

    def user(request):
        with pytest.raises(RuntimeError):
            asyncio.get_running_loop()
        return returning("ada")()

    mount(
        client=returning(client),
        deployment_id=returning(server.deployment_id),
        identity_secret=returning(server.identity_secret),
        user=user,
        before_turn=returning("Changed"),
        after_turn=returning(None),
    )

    assert visit().ask("Hi") == "Changed"
    assert loops == [site.loop] * 6
    assert list(server.chat_users.values()) == ["ada"]


@on("starlette")
def test_starlette_takes_no_thread_for_a_stream(ada, server):
    before = threading.active_count()
    for number in range(40):
        server.reply("one two", hold_after=3)
        ada.send("Hi", chat=f"c{number}")

    assert server.open_streams == 40
    assert threading.active_count() - before < 20


@pytest.mark.parametrize("module", ["nexus.flask", "nexus.django", "nexus_async.starlette"])
def test_an_adapter_needs_its_own_extra_and_no_other(module):
    name = module.partition(".")[2]
    others = {"flask": ["aiohttp"], "django": ["aiohttp", "sqlalchemy"], "starlette": []}[name]
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["flask", "django", "starlette", *{others}]))
try:
    import {module}
except ModuleNotFoundError as error:
    print(error)
del sys.modules["{name}"]
import {module}
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert result.returncode == 0, result.stderr
    assert f'pip install ".[{name}]"' in result.stdout


@on("wsgi")
def test_djangos_site_wide_cache_gives_nobody_anothers_chats(mount):
    mount(user=lambda request: request.headers["X-User"])
    cache = [f"django.middleware.cache.{name}CacheMiddleware" for name in ("Update", "FetchFrom")]
    with override_settings(MIDDLEWARE=cache, USE_TZ=False):
        ada, bob = (Client(SERVER_NAME="127.0.0.1", headers={"X-User": name}) for name in "ab")
        ada.post(
            "/api/chat", {"id": "c1", "messages": [message("secret")]}, "application/json"
        ).getvalue()

        for path in "/api/chat", "/api/chat/c1/messages", "/api/chat/c1/stream":
            assert b"secret" in ada.get(path).getvalue()
            assert b"secret" not in bob.get(path).getvalue()


TENANT = contextvars.ContextVar("tenant", default=None)


@everywhere
def test_background_work_sees_the_requests_context_variables(visit, site, mount):
    async def async_user(request):
        return user(request)

    def user(request):
        TENANT.set("red")
        return "ada"

    seen = []
    mount(
        user=async_user if site.name == "starlette" else user,
        after_turn=lambda turn: seen.append(TENANT.get()),
    )
    visit().ask("Hi")

    assert seen == ["red"]


def test_djangos_background_work_uses_the_requests_database(server, tmp_path):
    program = f"""
import contextvars, threading, django
from django.conf import settings
from django.core.management import call_command
from django.test import Client
from nexus import NexusClient
from nexus.django import chat_urls

variable, local = contextvars.ContextVar("database", default=None), threading.local()

class Router:
    def db_for_write(self, model, **hints):
        return variable.get() or getattr(local, "database", None)

settings.configure(
    ALLOWED_HOSTS=["testserver"],
    ROOT_URLCONF="__main__",
    INSTALLED_APPS=["nexus.django"],
    DATABASE_ROUTERS=[Router()],
    DATABASES={{
        name: dict(ENGINE="django.db.backends.sqlite3", NAME=name)
        for name in ("default", "red", "blue")
    }},
)
django.setup()
from nexus.django.models import MessageRecord

client = NexusClient({server.api_key!r}, {server.url!r})
urlpatterns = chat_urls(
    client, {server.deployment_id!r}, anonymous=True, after_turn=lambda turn: print(variable.get())
)
for name in "red", "blue":
    call_command("migrate", database=name, verbosity=0)
    variable.set("red" if name == "red" else None)
    local.database = name
    body = {{"id": "c1", "messages": [{message("Hi")!r}]}}
    response = Client().post("/api/chat", body, "application/json")
    variable.set(None)
    response.getvalue()
    print(MessageRecord.objects.using(name).count())
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)

    assert (run.stdout.split(), run.stderr) == ([b"red", b"2", b"None", b"2"], b"")
