"""Whatever comes back becomes the payload or one of our errors."""

import contextlib
import gzip
import json
import socket
import tracemalloc
import zlib

import pytest

import nexus
from nexus import NexusApiError, NexusConnectionError, NexusError, NexusServerError
from tests.support.wire import (
    FIN,
    FRAMINGS,
    RST,
    Wire,
    bytes_of,
    header_block,
    ok,
    refusal,
    respond,
)

GZIP = {"Content-Encoding": "gzip"}
CSV = "name,mood\r\nZoë,✅\r\n"


@pytest.fixture
def api(wire, connect):
    return connect(wire.url, max_retries=0)


def failure(api, kind=NexusApiError):
    with pytest.raises(kind) as caught:
        api.request("GET", "/x")
    return caught.value


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (400, nexus.NexusValidationError),
        (401, nexus.NexusAuthenticationError),
        (402, NexusApiError),
        (403, nexus.NexusPermissionError),
        (404, nexus.NexusNotFoundError),
        (409, nexus.NexusConflictError),
        (422, nexus.NexusValidationError),
        (429, nexus.NexusRateLimitError),
        (500, NexusServerError),
        (599, NexusServerError),
    ],
)
def test_a_status_has_its_class(api, wire, status, kind):
    details = {"fieldName": ["too_long"]}
    wire.script(refusal(status, 7, code="WHY", message="Because.", details=details))
    error = failure(api)
    assert type(error) is kind
    assert (error.status, error.code, error.message) == (status, "WHY", "Because.")
    assert (error.details, error.retry_after) == (details, 7)
    assert error.headers["retry-after"] == error.headers["RETRY-AFTER"] == "7"
    assert str(error) == f"{status} WHY: Because."


@pytest.mark.parametrize(
    "body",
    [
        *(b"<html>" * 10_000, b"", b"null", b"\xff\xfe{", b"[]", b'"text"', b"[" * 100_000),
        *(b'{"error": null}', b'{"error": {"code": 7, "message": {}}}', b'{"error": [1]}'),
        rb'{"message": "half an emoji \ud83d"}',
        json.dumps({"message": "long " * 10_000}).encode(),
    ],
    ids=lambda body: repr(body[:20]),
)
def test_any_error_body_gives_the_class_of_its_status(api, wire, body):
    wire.script(respond(502, body))
    error = failure(api, NexusServerError)
    assert error.code == "HTTP_502"
    assert error.message
    assert len(str(error).encode().decode()) <= 2000


def test_a_list_of_messages_is_kept(api, wire):
    wire.script(respond(400, {"message": ["a is empty", "b is long"], "error": "Bad Request"}))
    error = failure(api)
    assert (error.code, error.message) == ("Bad Request", "a is empty; b is long")


@pytest.mark.parametrize("body", [b"<html>Log in</html>", b'{"success": tr', b'"\xff"'])
def test_a_success_that_is_not_json_is_a_parse_error(api, wire, body):
    wire.script(respond(200, body))
    error = failure(api)
    assert (error.code, error.status) == ("PARSE_ERROR", 200)


def test_success_false_is_an_error_at_the_top_level_only(api, wire):
    wire.script(refusal(200, code="QUOTA"), ok({"success": False}))
    assert failure(api).code == "QUOTA"
    assert api.request("GET", "/x") == {"success": False}


@pytest.mark.parametrize(
    ("reply", "payload"),
    [
        ([b"HTTP/1.1 204 No Content\r\n\r\n"], None),
        ([b"HTTP/1.0 200 OK\r\n\r\n", FIN], None),
        *((respond(200, framing=framing), None) for framing in FRAMINGS),
        (ok(None), None),
        (respond(200, {"id": 1}), {"id": 1}),
        (respond(201, [1]), [1]),
        (respond(200, '\ufeff"é"'.encode()), "é"),
        (respond(200, '"é"'.encode(), headers={"Content-Type": "text/x; charset=latin-1"}), "é"),
        (respond(200, gzip.compress(b"[1]"), headers=GZIP, framing="chunked"), [1]),
        (respond(200, zlib.compress(b"[1]"), headers={"Content-Encoding": "deflate"}), [1]),
        (respond(200, b"[1]", headers={"Content-Encoding": "none"}), [1]),
    ],
)
@pytest.mark.parametrize("own_session", [False, True])
def test_a_plain_success_is_no_error(connect, wire, new_session, reply, payload, own_session):
    wire.script(reply)
    assert (
        connect(wire.url, session=new_session() if own_session else None).request("GET", "/")
        == payload
    )


def test_an_interim_response_is_not_taken_for_the_response(api, wire):
    interim = b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
    wire.script([interim, 0.02, *ok("first")], ok("second"))
    assert [api.request("POST", "/x"), api.request("POST", "/x")] == ["first", "second"]


def test_an_interim_response_leaves_nothing_in_the_callers_pool(connect, wire, new_session):
    wire.script([b"HTTP/1.1 102 Processing\r\n\r\n", 0.05, *ok("first")], ok("second"))
    api = connect(wire.url, session=new_session())
    with contextlib.suppress(NexusConnectionError):  # requests' own connections stop at it
        assert api.request("POST", "/x") == "first"
    assert api.request("POST", "/x") == "second"


def test_no_connection(connect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        api = connect(f"http://127.0.0.1:{unused.getsockname()[1]}", max_retries=0)
        assert "GET /x" in str(failure(api, NexusConnectionError))


BROKEN = {
    "not HTTP": [b"SSH-2.0-OpenSSH\r\n\r\n", FIN],
    "bad status": [b"HTTP/1.1 abc OK\r\n\r\n", FIN],
    "endless header": [b"HTTP/1.1 200 OK\r\nX: " + b"x" * 2**17 + b"\r\n\r\n", FIN],
    "bad chunk": [header_block(), b"zz\r\n{}\r\n0\r\n\r\n", FIN],
    "bad later chunk": [header_block(), b"1\r\n{\r\n", 0.02, b"zz\r\n}\r\n0\r\n\r\n", FIN],
    "two lengths": [b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n{}", FIN],
    "bad gzip": respond(200, b"not gzip", headers=GZIP),
}


@pytest.mark.parametrize("broken", BROKEN)
def test_broken_http_is_a_connection_error(api, wire, broken):
    wire.script(BROKEN[broken], ok("fine"))
    assert type(failure(api, NexusConnectionError)) is NexusConnectionError
    assert api.request("GET", "/x") == "fine"


@pytest.mark.parametrize("end", [FIN, RST])
@pytest.mark.parametrize("framing", ["length", "chunked"])
@pytest.mark.parametrize("own_session", [False, True])
def test_a_response_cut_at_any_byte_never_looks_whole(
    connect, wire, new_session, framing, end, own_session
):
    api = connect(wire.url, max_retries=0, session=new_session() if own_session else None)
    whole = bytes_of(respond(200, CSV.encode(), framing=framing))
    for size in range(len(whole.removesuffix(b"\r\n\r\n"))):
        wire.script([whole[:size], end])
        with pytest.raises(NexusConnectionError):
            api.analytics.export_csv()


def test_headers_cut_after_announcing_the_close_are_no_empty_response(api, wire):
    wire.script([b"HTTP/1.1 200 OK\r\nConnection: close\r\n", FIN])
    failure(api, NexusConnectionError)


def test_a_reset_does_not_end_a_response_that_has_no_length(api, wire):
    wire.script(respond(200, CSV.encode(), 0.02, framing="close", end=RST))
    with pytest.raises(NexusConnectionError):
        api.analytics.export_csv()


def test_a_reset_after_a_whole_response_is_no_error(api, wire):
    wire.script([*ok("fine"), 0.05, RST])
    assert api.request("POST", "/x") == "fine"


@pytest.mark.parametrize("framing", FRAMINGS)
def test_gzip_that_stops_short_never_looks_whole(api, wire, framing):
    packed = gzip.compress(CSV.encode() * 50)
    wire.script(respond(200, packed[:-12], headers=GZIP, framing=framing))
    with pytest.raises(NexusConnectionError):
        api.analytics.export_csv()


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
@pytest.mark.parametrize("own_session", [False, True])
def test_no_redirect_is_followed(connect, wire, new_session, status, own_session):
    with contextlib.closing(Wire()) as other:
        wire.script(respond(status, headers={"Location": other.url}))
        error = failure(connect(wire.url, session=new_session() if own_session else None))
        assert (error.status, error.headers["location"]) == (status, other.url)
        assert (wire.accepted, other.accepted) == (1, 0)


@pytest.fixture(scope="module")
def bomb():
    """Half a gibibyte of spaces in half a mebibyte."""
    packer, spaces = zlib.compressobj(wbits=31), b" " * 2**20
    first, later = (packer.compress(spaces) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + later * 511


@pytest.mark.parametrize("status", [200, 503])
def test_a_gzip_bomb_is_refused_in_bounded_memory(connect, wire, bomb, status):
    wire.script(respond(status, bomb, headers=GZIP))
    tracemalloc.start()
    try:
        error = failure(connect(wire.url), NexusError)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "128 MiB" in str(error)
    assert peak < 150 * 2**20
    assert len(wire.requests) == 1


@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_large_response_that_compresses_well_arrives_whole(api, wire, framing):
    packed = gzip.compress(b"x" * 40 * 2**20, 1)
    wire.script(respond(200, packed, headers=GZIP, framing=framing))
    assert len(api.analytics.export_csv()) == 40 * 2**20


def nested(depth):
    return b'{"a":' * depth + b"1" + b"}" * depth


def test_200_levels_of_nesting_work(api, wire):
    wire.script(respond(200, b'{"id": "a1", "extra": %b}' % nested(200)))
    assert api.agents.get("a1").to_dict()["extra"] == json.loads(nested(200))
    api.request("POST", "/x", body=json.loads(nested(200)))
    assert wire.requests[1].body == nested(200)


@pytest.mark.parametrize("depth", [900, 5000, 200_000])
def test_deeper_nesting_works_or_is_our_error(api, wire, depth):
    wire.script(respond(200, b'{"id": "a1", "extra": %b}' % nested(depth)))
    try:
        outcome = api.agents.get("a1").id
    except NexusError as error:
        outcome = str(error)
    assert outcome == "a1" or "nested too deeply" in outcome


@pytest.mark.parametrize("kind", ["text/csv", "text/csv; charset=latin-1", "application/json"])
def test_an_export_is_utf8_text_with_no_envelope(api, wire, kind):
    wire.script(respond(200, CSV.encode(), headers={"Content-Type": kind}))
    assert api.analytics.export_csv() == CSV
    wire.script(respond(200, b'{"success": false}\n{"a": 1}\n', headers={"Content-Type": kind}))
    assert api.cue_transcripts.export() == '{"success": false}\n{"a": 1}\n'


def test_a_failed_export_raises(api, wire):
    wire.script(refusal(403))
    with pytest.raises(nexus.NexusPermissionError):
        api.analytics.export_csv()


@pytest.mark.parametrize("coding", ["br", "zstd"])
def test_a_compression_that_was_not_asked_for_never_passes_for_the_text(api, wire, coding):
    wire.script(respond(200, b"\x0b\x01\x80a,b\x03", headers={"Content-Encoding": coding}))
    with pytest.raises(NexusConnectionError, match="unreadable compression"):
        api.analytics.export_csv()


def test_a_long_header_is_read(api, wire):
    wire.script(ok(1, headers={"Content-Security-Policy": "x" * 20_000}))
    assert api.request("GET", "/x") == 1


def test_a_failed_connection_is_reported_without_the_query(api, wire, connect):
    wire.script([b"not HTTP\r\n\r\n", FIN])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        for client in api, connect(f"http://127.0.0.1:{port}", max_retries=0):
            with pytest.raises(NexusConnectionError) as caught:
                client.agents.list(search="private words")
            assert "private" not in str(caught.value)
    assert str(port) in str(caught.value)
    assert "retries" not in str(caught.value)
