"""What a caller passes arrives as one value, or is refused before any request."""

import uuid
from datetime import UTC, datetime

import pytest

from nexus import NexusError
from tests.support.turns import TOKEN
from tests.support.wire import ok, parts_of

NAIVE = datetime.fromisoformat("2026-01-02T03:04")
UNFIT = ["s3cret\nX-Evil: 1", "s3cret\rx", "s3cret\0", "s3creté", "s3cret\u200b", "s3\tcret"]


@pytest.mark.parametrize(
    ("given", "segment"),
    [
        ("a/b?c#d", "a%2Fb%3Fc%23d"),
        ("50%", "50%25"),
        ("%2e%2e", "%252e%252e"),
        ("../é {0}", "..%2F%C3%A9%20%7B0%7D"),
        ("a1\n", "a1"),
        ("\ufeffa1\r\n", "a1"),
        (uuid.UUID(int=1), "00000000-0000-0000-0000-000000000001"),
    ],
)
def test_an_id_is_one_segment(api, wire, given, segment):
    api.agents.get(given)
    assert wire.requests[0].target == f"/api/public/v1/agents/{segment}"


@pytest.mark.parametrize("given", ["", "  ", None, ".", "..", " .. ", True, ["a"]])
def test_an_id_that_would_address_another_route_is_refused(api, wire, given):
    with pytest.raises((ValueError, TypeError), match="agent_id"):
        api.agents.delete(given)
    assert not wire.accepted


def test_query_values_stay_values(api, wire):
    when = datetime(2026, 1, 2, tzinfo=UTC)
    query = {"q": "a&b=c+d#é", "yes": True, "no": False, "id": ["x", "y"], "none": None, "nil": []}
    api.request("GET", "/x", query={**query, "zero": 0, "blank": "", "k&=": 1.5, "at": when})
    *pairs, (_, at) = wire.requests[0].query
    assert pairs == [
        *[("q", "a&b=c+d#é"), ("yes", "true"), ("no", "false"), ("id", "x"), ("id", "y")],
        *[("zero", "0"), ("blank", ""), ("k&=", "1.5")],
    ]
    assert datetime.fromisoformat(at) == when


@pytest.mark.parametrize(
    "value",
    [float("nan"), float("inf"), object(), b"bytes", NAIVE],
    ids=type,
)
def test_what_json_cannot_say_is_refused(api, wire, value):
    with pytest.raises((ValueError, TypeError)):
        api.tools.execute("t1", action="a", input={"deep": [value]})
    with pytest.raises((ValueError, TypeError)):
        api.request("GET", "/x", query={"q": value})
    assert not wire.accepted


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("résumé ✅; v=1.pdf", "résumé ✅; v=1.pdf"),
        ("back\\slash.pdf\\", "back\\slash.pdf\\"),
        ('a"; name="b.pdf', "a%22; name=%22b.pdf"),
        ("a\r\nX-Evil: 1\r\n\r\n.pdf", "a%0D%0AX-Evil: 1%0D%0A%0D%0A.pdf"),
    ],
)
def test_a_file_name_cannot_leave_its_header(api, wire, given, sent):
    api.documents.upload_file(file=b"\r\n--\xff", file_name=given)
    [part] = parts_of(wire.requests[0])
    assert part.keys() == ["Content-Disposition", "Content-Type"]
    assert dict(part["Content-Disposition"].params) == {"name": "file", "filename": sent}
    assert part.get_payload(decode=True) == b"\r\n--\xff"


def test_a_file_is_a_path_bytes_or_an_open_file(api, wire, tmp_path):
    path = tmp_path / "face.png"
    path.write_bytes(b"PNG")
    with path.open("rb") as file:
        for given in path, str(path), file:
            api.agents.upload_profile_picture("a1", file=given)
    api.agents.upload_profile_picture("a1", file=b"PNG", file_name="face.png")
    sent = [part for request in wire.requests for part in parts_of(request)]
    described = [(p.get_filename(), p.get_content_type(), p.get_content()) for p in sent]
    assert described == [("face.png", "image/png", b"PNG")] * 4


@pytest.mark.parametrize("padded", ["{}\n", " {} ", "\ufeff{}\r\n", '"{}"', "'{}'\n"])
def test_settings_work_as_files_hold_them(connect, wire, monkeypatch, padded):
    key, organization = padded.format("key"), padded.format("org")
    url = padded.format(wire.url)
    connect(url, api_key=key, organization_id=organization).request("GET", "/x")
    monkeypatch.setenv("NEXUS_API_KEY", key)
    monkeypatch.setenv("NEXUS_ORGANIZATION_ID", organization)
    monkeypatch.setenv("NEXUS_BASE_URL", url)
    client = connect(None, api_key=None)
    assert client.base_url == wire.url
    client.request("GET", "/x")
    sent = [(r.headers["api-key"], r.headers["organization-id"]) for r in wire.requests]
    assert sent == [("key", "org")] * 2


@pytest.mark.parametrize("value", [*UNFIT, "", " \n", b"s3cret"])
def test_a_value_unfit_for_a_header_is_refused_and_not_echoed(connect, api, wire, value):
    for name, attempt in {
        "api_key": lambda: connect(wire.url, api_key=value),
        "organization_id": lambda: connect(wire.url, organization_id=value),
        "default_headers": lambda: connect(wire.url, default_headers={"X-Secret": value}),
        "token": lambda: api.chat.stream("d1", token=value, content="Hi"),
        "last_event_id": lambda: api.chat.resume("d1", token=TOKEN, last_event_id=value),
    }.items():
        with pytest.raises((ValueError, TypeError), match=name) as caught:
            attempt()
        assert "cret" not in str(caught.value).replace("X-Secret", "")
    assert not wire.accepted


def test_a_missing_token_is_not_replaced_by_the_key(api, wire):
    with pytest.raises(TypeError, match="token"):
        api.chat.status("d1", token=None)
    assert not wire.accepted


@pytest.mark.parametrize("blank", [" ", '""'])
def test_no_key_at_all_is_refused_at_once(connect, wire, monkeypatch, blank):
    monkeypatch.setenv("NEXUS_API_KEY", blank)
    with pytest.raises(NexusError, match="NEXUS_API_KEY"):
        connect(wire.url, api_key=None)


@pytest.mark.parametrize("prefix", ["", "/gateway"])
@pytest.mark.parametrize("ending", ["", "/", "\n", "/api/public/v1", "/api/public/v1/\r\n"])
def test_a_base_url_works_as_people_write_it(connect, wire, prefix, ending):
    connect(wire.url + prefix + ending).agents.get("a1")
    assert wire.requests[0].target == f"{prefix}/api/public/v1/agents/a1"


@pytest.mark.parametrize(
    "form", ["{}", "ftp://{}", "http://", "http://u:s3cret@{}", "http://{}?a=1", "http://{}x", ""]
)
def test_a_base_url_that_is_no_origin_is_refused(connect, wire, form):
    with pytest.raises(ValueError, match="base_url") as caught:
        connect(form.format(wire.url.removeprefix("http://")))
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize("path", ["/agents", "agents", "/api/public/v1/agents"])
def test_request_reaches_any_route_and_unwraps_its_json(api, wire, path):
    wire.script(ok({"snake_case": 1, "camelCase": 2}))
    result = api.request("post", path, query={"dryRun": True}, body={"first_name": None})
    assert result == {"snake_case": 1, "camelCase": 2}
    [sent] = wire.requests
    assert (sent.method, sent.target) == ("POST", "/api/public/v1/agents?dryRun=true")
    assert (sent.headers["content-type"], sent.json) == ("application/json", {"first_name": None})


def test_request_sends_no_body_unless_given_one(api, wire):
    for method in "GET", "POST", "DELETE":
        api.request(method, "/x")
    assert [(r.body, r.headers.get("content-type")) for r in wire.requests] == [(b"", None)] * 3


@pytest.mark.parametrize("path", ["{}/x", "/a/../b", "/a/%2E%2e/b", "/agents?page=2"])
def test_request_stays_below_the_base_url(api, wire, path):
    with pytest.raises(ValueError, match="path"):
        api.request("GET", path.format(wire.url))
    assert not wire.accepted


def test_shapes_that_only_requests_takes_are_refused_by_name(api, wire, tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(b"not what was meant")
    for files, cause in [
        ({str(path): b"text"}, "not a dict"),
        ([("a.md", b"text", "text/markdown")], r"\(name, content\) pair"),
        ([(path, b"text")], "name must be a str"),
    ]:
        with pytest.raises(TypeError, match=cause):
            api.chat.upload_attachments("d1", token=TOKEN, files=files)
    with pytest.raises(TypeError, match="query must be a dict"):
        api.request("GET", "/x", query=[("a", 1)])
    assert not wire.accepted
