"""Who is kept out, and what a visitor is told when Nexus fails."""

import socket
import uuid

import pytest

from nexus import ChatClient
from tests.web.fixtures import everywhere, on
from tests.web.visitor import chunks, first_words, refusal, sent, wait_until

SEND = "POST /deployments/{id}/chat"
ELSEWHERE = "https://elsewhere.example"


@everywhere
def test_the_routes_are_closed_to_a_visitor_who_is_not_signed_in(visit, server):
    nobody = visit()
    reads = [nobody.call("GET", path) for path in ("/api/chat", "/api/chat/c1/messages")]

    for response in nobody.send("Hi"), nobody.replay(), nobody.stop(), nobody.delete(), *reads:
        assert refusal(response) == (401, "Sign in to chat.")
    assert server.requests == []


def test_anonymous_use_is_opt_in(visit, mount):
    mount(user=None, anonymous=True)

    assert visit().ask("Hi") == "Hi"


def test_only_an_id_counts_as_a_user(visit, server, mount, caplog):
    visitor, key = visit(), uuid.uuid4()
    for user, status in (0, 200), (key, 200), ("", 401), (False, 500), (object(), 500):
        mount(user=lambda request, user=user: user)
        assert visitor.send("Hi").status_code == status

    users = [mint.json["externalUserId"] for mint in sent(server, "/chat-session")]
    assert users == ["0", str(key)]
    wait_until(lambda: "user must return an id" in caplog.text)


@everywhere
def test_a_post_from_another_origin_is_refused(ada, server):
    for headers in [
        {"Sec-Fetch-Site": "cross-site", "Origin": ELSEWHERE},
        {"Sec-Fetch-Site": "same-site", "Origin": ada.url},
        {"Sec-Fetch-Site": "cross-site"},
        {"Origin": ELSEWHERE},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": ada.url + ".elsewhere.example"},
        {"Origin": "null"},
    ]:
        assert refusal(ada.send("Hi", headers=headers))[0] == 403, headers
        assert refusal(ada.stop(headers=headers))[0] == 403, headers
        assert refusal(ada.delete(headers=headers))[0] == 403, headers
    assert server.requests == []


def test_the_log_explains_a_proxy_that_drops_the_port(ada, caplog):
    ada.send("Hi", headers={"Origin": "http://127.0.0.1:8443"})

    [line] = [record.message for record in caplog.records if record.name == "nexus"]
    assert all(word in line for word in ("http://127.0.0.1:8443", ada.url, "trusted_origins"))


def test_a_post_from_the_apps_own_or_a_trusted_origin_is_taken(ada, mount):
    mount(trusted_origins=["HTTPS://App.example:443/"])
    for headers in [
        {"Sec-Fetch-Site": "same-origin", "Origin": "https://the-name-before-the-proxy.example"},
        {"Origin": ada.url},
        {"Origin": ada.url.replace("http:", "https:")},
        {"Sec-Fetch-Site": "cross-site", "Origin": "https://app.example"},
        {"Origin": "https://app.example"},
    ]:
        assert ada.ask("Hi", headers=headers) == "Hi"
    assert ada.send("Hi", headers={"Origin": "http://app.example"}).status_code == 403


@everywhere
def test_a_link_can_neither_stop_nor_delete(ada):
    for path in "/api/chat/c1", "/api/chat/c1/stop":
        assert ada.call("GET", path).status_code == 405


def test_a_400_or_a_429_passes(ada, server):
    status, text = refusal(ada.send("x" * 100_001))
    assert (status, "longer than 100000 characters" in text) == (400, True)

    server.fail(SEND, 429, retry_after=59.5)
    response = ada.send("Hi")
    assert (refusal(response)[0], response.headers["Retry-After"]) == (429, "60")


def test_any_other_failure_is_a_502_whose_cause_is_only_logged(ada, server, mount, caplog):
    hidden = (502, "The agent could not be reached.")
    for status in 401, 403, 404, 409, 500, 503:
        server.fail("POST /deployments/{id}/chat-session", status)
        assert refusal(ada.send("Hi")) == hidden
        assert f"failed: {status} " in caplog.text

    server.reply("one two", hold_after=3)
    first_words(chunks(ada.send("Hi")))
    mount()
    server.fail("GET /deployments/{id}/chat/stream", 500)
    server.respond("POST /deployments/{id}/chat/stop", "fine")
    assert [refusal(ada.replay()), refusal(ada.stop())] == [hidden] * 2


def test_a_timeout_is_a_504(ada, site, mount):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with site.connect("nxs_test_key", url, timeout=0.05) as client:
            mount(client=client)
            assert refusal(ada.send("Hi"))[0] == 504


def test_a_mistaken_option_is_refused_at_start_up(routes, server):
    with ChatClient(base_url=server.url) as keyless:
        for options, cause in [
            ({"client": keyless}, "NexusClient"),
            ({"deployment_id": None}, "deployment_id"),
            ({"deployment_id": " "}, "deployment_id"),
            ({"user": None}, "anonymous=True"),
            ({"user": "ada"}, "user must be"),
            ({"after_turn": "log"}, "after_turn must be"),
            ({"before_trun": print}, "before_trun"),
            ({"anonymous": "false"}, "True or False"),
            ({"path": "/<team>/chat"}, "plain path"),
            ({"identity_secret": ""}, "blank"),
            ({"identity_secret": b"secret"}, "must be a str"),
            ({"trusted_origins": ELSEWHERE}, "list of origins"),
            ({"trusted_origins": ["app.example"]}, "scheme"),
            ({"trusted_origins": ["https://*.example"]}, "wildcard"),
            ({"on_feedback": "log"}, "on_feedback must be"),
            ({"inbox": "false"}, "True or False"),
            ({"tool_details": "crm"}, "list of names"),
            ({"tool_details": [1]}, "list of names"),
            ({"max_body": 0}, "max_body"),
        ]:
            with pytest.raises((TypeError, ValueError), match=cause):
                routes(**options)


@on("flask", "wsgi")
@pytest.mark.parametrize("name", ["user", "client", "before_turn", "after_turn", "on_feedback"])
def test_only_starlette_takes_async_functions(routes, name):
    async def awaited(*arguments):
        return "ada"

    with pytest.raises(TypeError, match=f"{name} .* never awaited"):
        routes(**{name: awaited})
