"""The vendor CLI's login, as a source of the key, the URL and the organization."""

import json
import traceback

import pytest

from nexus import NexusError


@pytest.fixture
def login(tmp_path, monkeypatch, wire):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("NEXUS_BASE_URL", wire.url + "/env")
    path = tmp_path / ".nexus-mcp" / "config.json"
    path.parent.mkdir()
    work = {"apiKey": "work-s3cret", "baseUrl": wire.url + "/office/", "orgId": "work-org"}
    profiles = {"work": work, "home": {"apiKey": "home-s3cret"}, "empty": {}}
    path.write_text(json.dumps({"activeProfile": "work", "profiles": profiles}), "utf-8-sig")
    return path


@pytest.mark.parametrize(
    ("arguments", "environment", "used"),
    [
        (
            {"profile": "work"},
            {"API_KEY": "k", "ORGANIZATION_ID": "o"},
            ("work-s3cret", "office", "work-org"),
        ),
        ({"profile": "work", "api_key": "k", "organization_id": "o"}, {}, ("k", "office", "o")),
        (
            {"profile": "home"},
            {"PROFILE": "work", "ORGANIZATION_ID": "o"},
            ("home-s3cret", "env", "o"),
        ),
        ({}, {"PROFILE": "work\n"}, ("work-s3cret", "office", "work-org")),
        ({}, {"PROFILE": "work", "API_KEY": "k"}, ("k", "env", None)),
        ({"api_key": "k"}, {"PROFILE": "missing"}, ("k", "env", None)),
    ],
)
def test_what_wins(connect, wire, login, monkeypatch, arguments, environment, used):
    for name, value in environment.items():
        monkeypatch.setenv(f"NEXUS_{name}", value)
    connect(None, **{"api_key": None} | arguments).request("GET", "/x")
    [request] = wire.requests
    headers = request.headers
    assert (
        headers["api-key"],
        request.target.split("/")[1],
        headers.get("organization-id"),
    ) == used


def test_a_base_url_argument_wins(connect, wire, login):
    assert connect(wire.url, api_key=None, profile="work").base_url == wire.url


def test_the_active_profile_is_never_used_unasked(connect, login):
    with pytest.raises(NexusError, match="No API key"):
        connect(None, api_key=None)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("wrok", None, "no profile 'wrok'.*'empty', 'home', 'work'"),
        ("empty", None, "has no apiKey"),
        ("work", '{"profiles": {"work": {"apiKey": "s3cret"', "is not JSON"),
        ("work", '{"profiles": {\r\n"work": {"apiKey": "s3cret",}}}', r"line 2, column 2[89]"),
        ("work", '["s3cret"]', "is not JSON with an object"),
        ("work", "", "does not exist"),
    ],
)
def test_a_profile_that_cannot_be_used_is_explained(connect, login, name, content, cause):
    if content:
        login.write_text(content)
    elif content == "":
        login.unlink()
    with pytest.raises(ValueError, match=cause) as caught:
        connect(None, api_key=None, profile=name)
    assert str(login) in str(caught.value)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value, limit=0))
    assert caught.value.__context__ is None
