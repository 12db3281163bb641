"""The libraries that teams use to record or fake HTTP."""

import gzip
import os
import subprocess
import sys

import pytest
import requests_mock
import responses
import vcr
from vcr.errors import CannotOverwriteExistingCassetteException

from nexus import NexusNotFoundError
from tests.support.turns import ask, frames_of, resuming
from tests.support.wire import FRAMINGS, ok, refusal, respond


@pytest.fixture
def cassette(tmp_path):
    return lambda mode: vcr.use_cassette(tmp_path / "nexus.yaml", record_mode=mode)


@pytest.mark.parametrize("way", ["plain", "TLS", "own session"])
def test_vcr_records_and_replays_calls_and_turns(request, connect, new_session, cassette, way):
    wire = request.getfixturevalue("secure_wire" if way == "TLS" else "wire")
    api = connect(wire.url, session=new_session() if way == "own session" else None)
    packed, large = gzip.compress(b'"packed"'), os.urandom(100_000)

    def use_the_client():
        with pytest.raises(NexusNotFoundError):
            api.agents.get("a1")
        return [
            *(api.request("POST", f"/{framing}") for framing in FRAMINGS),
            api.request("DELETE", "/empty"),
            api.documents.upload_file(file=large, file_name="a.bin").id,
            ask(api).final_message().text,
        ]

    api.request("GET", "/a-connection-from-before")
    wire.script(
        refusal(404),
        *(respond(200, packed, headers={"Content-Encoding": "gzip"}, framing=f) for f in FRAMINGS),
        *(respond(204), ok({"id": "d1"}), resuming(frames_of("Hello ", "there")), ok("live")),
    )
    expected = [*["packed"] * 3, None, "d1", "Hello there"]
    with cassette("once"):
        assert use_the_client() == expected
    assert large in wire.requests[5].body

    with cassette("none"):
        assert use_the_client() == expected
        with pytest.raises(CannotOverwriteExistingCassetteException):
            api.agents.delete("not-recorded")
    assert len(wire.requests) == 7
    assert api.request("GET", "/x") == "live"


IMPORTED_INSIDE = """
import sys, vcr

with vcr.use_cassette("empty.yaml", record_mode="none"):
    import nexus

    client = nexus.NexusClient("key", sys.argv[1])
    try:
        client.request("POST", "/inside")
    except vcr.errors.CannotOverwriteExistingCassetteException:
        pass
client.request("GET", "/outside")
"""


def test_the_sdk_may_be_first_imported_inside_a_cassette(wire, tmp_path):
    subprocess.run([sys.executable, "-c", IMPORTED_INSIDE, wire.url], cwd=tmp_path, check=True)
    assert [request.path for request in wire.requests] == ["/outside"]


@pytest.mark.parametrize("flavour", ["sync"])
@pytest.mark.parametrize("library", ["responses", "requests-mock"])
def test_a_mock_of_requests_intercepts_the_sync_client(api, wire, library):
    with responses.RequestsMock() if library == "responses" else requests_mock.Mocker() as mock:
        mock.get(
            f"{wire.url}/api/public/v1/agents/a1", json={"success": True, "data": {"id": "a1"}}
        )
        assert api.agents.get("a1").id == "a1"
    assert not wire.accepted
