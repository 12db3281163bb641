"""`fail`, `respond` and `requests`, and the error that each method raises for a mistake."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest


def statuses(api, route, count):
    return [api.send(route).status_code for _ in range(count)]


def test_failures_come_in_order_and_run_out(api, server):
    server.fail("GET /agents", 503, times=2)
    server.fail("GET /agents", 429, retry_after=1.5)
    assert api.send("GET /folders").ok
    assert statuses(api, "GET /agents", 2) == [503, 503]
    limited = api.send("GET /agents")
    assert (limited.status_code, limited.headers["Retry-After"]) == (429, "1.5")
    assert limited.json()["error"]["code"] == "TOO_MANY_REQUESTS"
    assert api.send("GET /agents").ok


def test_a_failed_request_changes_nothing(server, visitor):
    server.fail("POST /deployments/{id}/chat", 429, retry_after=0)
    assert visitor.send("POST /chat", {"content": "Hi"}).headers["Retry-After"] == "0"
    assert server.chats == {}


def test_a_failure_after_the_work_keeps_the_work(api, server, visitor):
    server.fail("POST /skills/collections", 504, times=2, after=True)
    for _ in range(2):  # the second would be a 409, which the gateway hides too
        assert api.refused("POST /skills/collections", {"name": "help"})[0] == 504
    assert api("GET /skills/collections")["total"] == 1

    server.fail("POST /deployments/{id}/chat", 502, after=True)
    assert visitor.refused("POST /chat", {"content": "Hi"})[0] == 502
    assert [data["delta"] for _, data in visitor.resume() if "delta" in data] == ["Hi"]


@pytest.mark.parametrize(
    "route",
    [
        "GET /documents/{documentId}",
        "get /documents/:id",
        " GET  /api/public/v1/documents/{id}/\n",
        "GET /documents/d1",
    ],
)
def test_a_route_may_be_written_as_people_write_it(api, server, route):
    server.fail(route, 500)
    assert statuses(api, "GET /documents/d1", 2) == [500, 404]


def test_a_route_covers_only_its_own_requests(api, server):
    server.fail("GET /tools/{id}", 500)
    server.fail("GET /documents/d1", 500)
    assert api.send("GET /tools/search").ok
    assert api.send("GET /documents/d2").status_code == 404


def test_payloads_go_as_given_after_failures_and_the_last_repeats(api, server):
    first = {"status": "PROCESSING", "since": datetime(2025, 1, 1, tzinfo=UTC)}
    server.respond("GET /documents/{id}", first, {"status": 7})
    server.fail("GET /documents/{id}", 502)
    first["status"] = "changed too late"
    assert statuses(api, "GET /documents/d1", 1) == [502]
    assert [api("GET /documents/d1") for _ in range(3)] == [
        {"status": "PROCESSING", "since": "2025-01-01T00:00:00+00:00"},
        {"status": 7},
        {"status": 7},
    ]
    server.respond("GET /documents/{id}", None)
    assert api("GET /documents/d1") is None


def test_a_payload_takes_the_form_of_its_route(api, server):
    page = {"data": [{"id": "a1"}], "meta": {"total": 1}}
    server.respond("GET /agents", page)
    server.respond("GET /skills/collections/{id}/documents", page)
    server.respond("GET /analytics/export", "a,é\n")
    stream = "POST /emulator/d1/sessions/s1/messages/stream"
    server.respond(stream, [{"type": "done"}])
    assert api.send("GET /agents").json() == {"success": True} | page
    assert api("GET /skills/collections/c1/documents") == page
    assert api.send("GET /analytics/export").content == "a,é\n".encode()
    assert api.send(stream, {"content": "Hi"}).text == 'data: {"type":"done"}\n\n'


def test_a_payload_may_be_a_model(client, server):
    agent = client.agents.get(server.agent_id)
    agent.role = "Changed"
    server.respond("GET /agents/{id}", agent)
    assert client.agents.get("any").to_dict() == agent.to_dict()


def test_requests_are_recorded_whatever_their_response(api, server):
    api.send("PATCH /agents/a%2Fb?x=1&x=2+3", {"role": "R"}, headers={"X-Trace": "t1"})
    api.send("POST /assets", data={"name": "N"}, files={"file": ("a.png", b"png", "image/png")})
    edit, upload = server.requests
    assert (edit.method, edit.path, edit.json) == ("PATCH", "/agents/a%2Fb", {"role": "R"})
    assert (edit.query, edit.headers["x-trace"]) == ({"x": ["1", "2 3"]}, "t1")
    assert (upload.json, upload.form, upload.files[0].content) == (None, {"name": "N"}, b"png")
    server.requests.clear()
    api("GET /agents")
    assert [request.path for request in server.requests] == ["/agents"]


@pytest.mark.parametrize(
    "name",
    ["a;b;c.txt", 'a "b"; name="c".txt', "/a\\b\\", "a\r\nb", "50%.txt", " é✅\u2028 ", "<a>"],
    ids=range(7),
)
def test_a_file_is_recorded_under_the_name_it_was_given(client, server, name):
    client.assets.upload(file=b"", file_name=name)
    assert [(file.name, file.content) for file in server.requests[0].files] == [(name, b"")]


def test_controls_work_from_many_threads(client, server):
    def turn(number):
        server.reply(f"answer-{number}")
        server.release()
        assert len(server.chats) <= 48
        return client.chat.conversation(server.deployment_id).send("Hi").text

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(turn, range(48))) == {f"answer-{number}" for number in range(48)}


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda s: s.fail("GET /agent/{id}", 500), ValueError, "mean 'GET /agents/{agentId}'"),
        (lambda s: s.fail("/agents", 500), ValueError, "no route '/agents'"),
        (lambda s: s.fail(500, "GET /agents"), TypeError, "A route is a string"),
        (lambda s: s.fail("GET /agents", 200), ValueError, "status must be from 400 to 599"),
        (lambda s: s.fail("GET /agents", "503"), TypeError, "status"),
        (lambda s: s.fail("GET /agents", 503, times=0), ValueError, "times"),
        (lambda s: s.fail("GET /agents", 429, retry_after="1\n2"), ValueError, "retry_after"),
        (lambda s: s.respond("GET /nothing", {}), ValueError, "no route"),
        (lambda s: s.respond("GET /agents"), TypeError, "at least one payload"),
        (lambda s: s.respond("GET /agents", {1, 2}), TypeError, "set cannot be sent as JSON"),
        (lambda s: s.respond("GET /analytics/export", {}), TypeError, "string"),
        (lambda s: s.respond("DELETE /emulator/scenarios/{id}", {}), TypeError, "no content"),
        (lambda s: s.respond("POST /deployments/{id}/chat", []), ValueError, r"reply\(\)"),
        (lambda s: s.reply({"type": "start"}), TypeError, "list of chunks"),
        (lambda s: s.reply(["one", "two"]), TypeError, "list of chunks"),
        (lambda s: s.fail_document(b"a.md"), TypeError, "a document's name"),
        (lambda s: s.fail_document("a.md", times=0), ValueError, "times"),
        (lambda s: s.reply(str.upper, hold_after=-1), ValueError, "hold_after"),
        (lambda s: s.reply(None), TypeError, "takes text"),
        (lambda s: s.reply("Hi", delay=-1), ValueError, "delay"),
        (lambda s: s.reply("Hi", stop_delay="1"), TypeError, "stop_delay"),
        (lambda s: s.reply("Hi", hold_after=6), ValueError, "hold_after.*has 5 frames"),
        (lambda s: s.reply("Hi", drop_after=-1), ValueError, "drop_after"),
        (lambda s: s.reply("Hi", stop_shape="finish"), ValueError, "stop_shape"),
    ],
)
def test_a_mistake_is_named_at_the_call(server, mistake, error, cause):
    with pytest.raises(error, match=cause):
        mistake(server)
