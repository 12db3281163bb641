"""A browser's side of the routes: the requests that `ai` makes, with a cookie jar."""

import base64
import json
import time
import uuid

import requests


class Visitor:
    def __init__(self, url):
        self._session = requests.Session()
        self._session.trust_env = False
        self.url = url
        self.cookies = self._session.cookies
        self._responses = []

    def call(self, method, path, **options):
        response = self._session.request(
            method, self.url + path, stream=True, allow_redirects=False, timeout=30, **options
        )
        self._responses.append(response)
        return response

    def sign_in(self, name):
        assert self.call("GET", f"/in/{name}").status_code == 200

    def sign_out(self):
        assert self.call("GET", "/out").status_code == 200

    def send(
        self, *parts, chat="c1", path="/api/chat", id=None, trigger="submit-message", **options
    ):
        body = {"id": chat, "messages": [message(*parts, id=id)], "trigger": trigger}
        return self.call("POST", path, json=body, **options)

    def ask(self, *parts, **options):
        """Send a message, and give the answer's text."""
        return text_of(chunks(self.send(*parts, **options)))

    def replay(self, chat="c1", path="/api/chat"):
        return self.call("GET", f"{path}/{chat}/stream")

    def stop(self, chat="c1", path="/api/chat", **options):
        return self.call("POST", f"{path}/{chat}/stop", **options)

    def delete(self, chat="c1", path="/api/chat", **options):
        return self.call("DELETE", f"{path}/{chat}", **options)

    def rename(self, title, chat="c1", **options):
        return self.call("PATCH", f"/api/chat/{chat}", json={"title": title}, **options)

    def rate(self, message_id, rating, chat="c1", headers=None, **fields):
        path = f"/api/chat/{chat}/messages/{message_id}/feedback"
        return self.call("POST", path, json={"rating": rating, **fields}, headers=headers)

    def chats(self, path="/api/chat", **query):
        return self.call("GET", path, params=query).json()

    def messages(self, chat="c1", path="/api/chat"):
        return self.call("GET", f"{path}/{chat}/messages").json()["messages"]

    def texts(self, chat="c1", path="/api/chat"):
        """The text of each message in the history."""
        return [
            "".join(part["text"] for part in message["parts"] if part["type"] == "text")
            for message in self.messages(chat, path)
        ]

    def close(self):
        for response in self._responses:
            response.close()
        self._session.close()


def message(*parts, role="user", id=None):
    parts = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
    return {"id": id or uuid.uuid4().hex, "role": role, "parts": parts}


def file_part(name, content):
    url = f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    return {"type": "file", "mediaType": "application/octet-stream", "filename": name, "url": url}


def lines(response):
    """The lines of a stream, each as soon as it arrives, chunked or not."""
    assert response.status_code == 200, response.text
    waiting = b""
    while data := response.raw.read1(2**16):
        *whole, waiting = (waiting + data).split(b"\n")
        yield from filter(None, whole)


def chunks(response):
    """The chunks of a stream as they arrive. It must end with its closing line."""
    data = (line[6:] for line in lines(response) if line.startswith(b"data: "))
    for payload in data:
        if payload == b"[DONE]":
            assert list(data) == []
            return
        yield json.loads(payload)
    raise AssertionError("The stream just ended")


def text_of(stream):
    return "".join(chunk["delta"] for chunk in stream if chunk["type"] == "text-delta")


def outcome(name):
    """The chunk that tells how a turn ended."""
    return {"type": "message-metadata", "messageMetadata": {"outcome": name}}


def types_of(stream):
    return [chunk["type"] for chunk in stream]


def first_words(stream):
    return next(chunk["delta"] for chunk in stream if chunk["type"] == "text-delta")


def refusal(response):
    """The status and text of a refusal, which a visitor will see."""
    assert response.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert 0 < len(response.text) < 400
    return response.status_code, response.text


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "The condition never held"
        time.sleep(0.005)


def sent(server, ending):
    """The requests that Nexus got at a path with this ending."""
    return [request for request in server.requests if request.path.endswith(ending)]
