"""What is particular to one framework."""

import contextlib
import gc
import http.client
import json
import subprocess
import sys
import threading
import time

import flask
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test import RequestFactory

from tests.web.visitor import message, wait_until


def on(*names):
    return pytest.mark.parametrize("site", names, indirect=True)


@on("flask")
def test_flask_without_a_secret_key_fails_before_a_turn_is_billed(site, visit, server, caplog):
    site.app.secret_key = None

    assert visit().send("Hi").status_code == 500
    assert "set the app's secret_key" in caplog.text
    assert server.requests == []


@on("flask")
def test_flask_hooks_may_read_the_body_first(site, visit):
    @site.app.before_request
    def audit():
        flask.request.get_data()

    assert visit("ada").ask("Hi") == "Hi"


@on("wsgi")
def test_django_without_sessions_says_so(routes):
    with pytest.raises(ImproperlyConfigured, match="SessionMiddleware"):
        routes()[0].callback(RequestFactory().post("/api/chat"))


@on("wsgi", "asgi")
def test_django_holds_no_transaction_while_it_waits_for_nexus(ada, mount, server):
    mount(user=lambda request: f"in a transaction: {connection.in_atomic_block}")
    ada.ask("Hi")

    assert server.requests[0].json["externalUserId"] == "in a transaction: False"


@on("asgi")
@pytest.mark.parametrize("keep_alive", [600])
def test_asgi_lets_go_of_a_turn_whose_visitor_left_before_it_began(site, mount, server):
    asked, left = threading.Event(), threading.Event()
    mount(user=lambda request: asked.set() or (left.wait(30) and "ada"))
    server.reply("one", hold_after=0)
    with contextlib.closing(
        http.client.HTTPConnection(site.url.removeprefix("http://"))
    ) as browser:
        browser.request("POST", "/api/chat", json.dumps({"id": "c1", "messages": [message("Hi")]}))
        wait_until(asked.is_set)
    time.sleep(0.1)  # for Django to notice
    left.set()

    wait_until(lambda: server.chats)
    # Django drops this response unclosed, so nothing may keep hold of it.
    wait_until(lambda: gc.collect() >= 0 and server.open_streams == 0)


@on("asgi")
@pytest.mark.parametrize("keep_alive", [600])
def test_asgi_leaves_no_thread_behind(ada, server):
    ada.ask("Hi")
    server.reply("one", hold_after=0)
    ada.send("Hi").close()

    wait_until(lambda: not any(t.name.startswith("nexus-chat") for t in threading.enumerate()))


@pytest.mark.parametrize("name", ["flask", "django"])
def test_an_adapter_needs_its_own_extra_and_no_other(name):
    other = "django" if name == "flask" else "flask"
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["{name}", "{other}", "aiohttp"]))
try:
    import nexus.{name}
except ModuleNotFoundError as error:
    print(error)
del sys.modules["{name}"]
import nexus.{name}
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert result.returncode == 0, result.stderr
    assert f'pip install ".[{name}]"' in result.stdout
