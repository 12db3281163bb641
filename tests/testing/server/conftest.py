"""These tests speak plain HTTP, so that the server is checked independently of our client."""

import json
import threading
import time

import pytest
import requests

from nexus.testing import LocalNexus


class Http:
    """Sends requests with one credential."""

    def __init__(self, session, base, headers):
        self.session, self.base, self.headers = session, base, headers

    def send(self, route, body=None, *, headers=None, **options):
        method, _, path = route.partition(" ")
        headers = self.headers | (headers or {})
        return self.session.request(
            method, self.base + path, json=body, headers=headers, timeout=30, **options
        )

    def __call__(self, route, body=None, **options):
        """The payload of a request that must succeed."""
        response = self.send(route, body, **options)
        assert response.status_code == 200, response.text
        return response.json()["data"]

    def refused(self, route, body=None, **options):
        """The status and message of a request that must fail."""
        response = self.send(route, body, **options)
        assert response.json()["success"] is False
        return response.status_code, response.json()["error"]["message"]


class Visitor(Http):
    """Holds a chat token. Its paths start at the deployment."""

    def __init__(self, api, deployment_id, minted):
        headers = {"x-chat-session-token": minted["token"]}
        super().__init__(api.session, f"{api.base}/deployments/{deployment_id}", headers)
        self.chat_id = minted["chatId"]

    def say(self, text="Hi"):
        return self.events("POST /chat", {"content": text})

    def resume(self, cursor=None):
        return self.events("GET /chat/stream", headers={"Last-Event-ID": cursor})

    def events(self, route, body=None, **options):
        """Sends at once, and returns an iterator of (id, data). A comment is (None, its line)."""
        response = self.send(route, body, stream=True, **options)
        assert response.status_code == 200, response.text
        assert response.headers["Content-Type"] == "text/event-stream"
        assert response.headers["x-vercel-ai-ui-message-stream"] == "v1"
        self.session.opened.append(response)
        return _events(response)


def _events(response):
    with response:
        buffer = b""
        for received in response.iter_content(None):
            *whole, buffer = (buffer + received).split(b"\n\n")
            for event in whole:
                fields = dict(line.split(": ", 1) for line in event.decode().split("\n"))
                data = fields.get("data", event.decode())
                yield fields.get("id"), json.loads(data) if data.startswith("{") else data


@pytest.fixture
def processing_time():
    return 0


@pytest.fixture
def server(processing_time):
    with LocalNexus(processing_time=processing_time) as server:
        yield server


@pytest.fixture
def api(server):
    with requests.Session() as session:
        session.opened, session.trust_env = [], False  # reading the environment is slow
        api = Http(session, f"{server.url}/api/public/v1", {"api-key": server.api_key})
        api.server, api.closed, api.shared_rows = server, threading.Event(), {}
        yield api
        api.closed.set()
        for response in session.opened:
            response.close()


@pytest.fixture
def visit(api, server):
    def visit(deployment_id=server.deployment_id, **body):
        minted = api(f"POST /deployments/{deployment_id}/chat-session", body)
        return Visitor(api, deployment_id, minted)

    return visit


@pytest.fixture
def visitor(visit):
    return visit()


@pytest.fixture
def upload(api):
    def upload(name, content="text", **form):
        return api("POST /documents/file", files={"file": (name, content)}, data=form)["id"]

    return upload


@pytest.fixture
def eventually():
    def eventually(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    return eventually
