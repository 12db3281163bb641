"""Given the same arguments, every method sends what the official one sends."""

import itertools

import pytest

from interop.differential import translate
from interop.differential.official import METHODS


def serve_an_ending(recorder, name):
    """A response that ends any call, stream or wait after one request."""
    status = "completed" if name.startswith("promptAssistant") else "COMPLETED"
    kind = METHODS[name]["kind"]
    ending = {"type": "done" if name.startswith("emulator") else "finish"}
    results = {"page": {"data": []}, "stream": [ending], "raw": [ending], "text": "text"}
    recorder.serve(kind, results.get(kind, {"data": {"status": status}}))


@pytest.fixture
def both_send(recorder, theirs, ours):
    """Makes one call on each client, and returns their request and ours."""

    def both_send(name, arguments):
        serve_an_ending(recorder, name)
        theirs(name, arguments)
        their_request = recorder.take()
        translate.call(ours, name, arguments, their_request["path"].split("/"))
        return their_request, recorder.take()

    return both_send


def test_every_method_is_compared():
    assert len(METHODS) == 475


def with_our_differences(request, takes_json):
    """Their request, changed as the deliberate differences in docs/typescript.md say."""
    body = request["body"]
    if body is None and takes_json:
        return {**request, "body": {"json": "{}"}}
    for part in itertools.chain(*(body or {}).get("parts", {}).values()):
        if part["file_name"] == "blob":
            part["file_name"] = "file"
    return request


@pytest.mark.parametrize("name", METHODS)
def test_the_request_is_the_official_one(both_send, name):
    # A wait of no time, a blank cursor and a blank file name mean nothing.
    no_empty = ".waitFor" in name or name.startswith(("chat.resume", "chat.upload"))
    calls = [each for each in METHODS[name]["calls"] if each["style"] != "empty" or not no_empty]
    sent = [both_send(name, call["arguments"]) for call in calls]
    takes_json = any("json" in (their_request["body"] or {}) for their_request, _ in sent)
    for call, (their_request, our_request) in zip(calls, sent, strict=True):
        assert our_request == with_our_differences(their_request, takes_json), call["style"]


def test_we_encode_an_id_that_the_official_sdk_lets_change_the_route(recorder, theirs, ours):
    recorder.serve("json", {"data": {}})
    theirs("agents.get", {"agentId": "a/tools?b"})
    assert recorder.take()["path"] == "/api/public/v1/agents/a/tools"
    ours.agents.get("a/tools?b")
    assert recorder.take()["path"] == "/api/public/v1/agents/a%2Ftools%3Fb"
