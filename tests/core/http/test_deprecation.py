"""The warning for a route that the server is retiring."""

import pytest

from nexus import NexusApiError
from tests.support.wire import ok, respond

SUNSET = "Wed, 30 Jun 2027 23:59:59 GMT"
LINKS = '</next>; rel="next", <https://docs.test/a,b>; type="text/html"; rel="deprecation"'


@pytest.mark.parametrize(
    ("headers", "warning"),
    [
        ({"Deprecation": "true"}, "."),
        ({"deprecation": "@1767225600"}, " as of 2026-01-01."),
        ({"Deprecation": SUNSET}, f" as of {SUNSET}."),
        ({"Sunset": SUNSET}, f". It may stop working on {SUNSET}."),
        ({"Deprecation": "?1", "Link": LINKS}, ". See https://docs.test/a,b"),
        ({"Sunset": "", "Link": "</a>; rel=next", "link": "</v2>; rel=sunset"}, ". See /v2"),
        ({"Deprecation": "%s", "Link": "</?nxs_test_key>; rel=sunset"}, ". See /?[redacted]"),
    ],
)
def test_the_warning_has_the_date_and_the_link(api, wire, caplog, headers, warning):
    wire.script(ok({}, headers=headers))
    api.agents.get("a1")
    assert [(r.name, r.levelname, r.message) for r in caplog.records] == [
        ("nexus", "WARNING", "GET /agents/{agentId} is deprecated" + warning)
    ]


def test_each_client_warns_once_for_each_route(connect, wire, caplog):
    wire.script(ok({}, headers={"Deprecation": "true"}))
    for api in connect(wire.url), connect(wire.url):
        for id in "a1", "a2":
            api.with_options(timeout=40).agents.get(id)
            api.agents.delete(id)
            api.request("GET", f"/things/{id}")
    routes = ["GET /agents/{agentId}", "DELETE /agents/{agentId}", "GET /things/{id}"]
    assert caplog.messages == [f"{route} is deprecated." for route in routes] * 2


def test_a_failure_warns_too_and_an_ordinary_response_does_not(api, wire, caplog):
    wire.script(
        ok({}), ok({}, headers={"Deprecation": "false"}), respond(410, headers={"Sunset": 1})
    )
    api.request("GET", "/x")
    api.request("GET", "/x")
    assert not caplog.messages
    with pytest.raises(NexusApiError):
        api.request("GET", "/x")
    assert len(caplog.messages) == 1
