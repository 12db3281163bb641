"""The functions that a test gives to `respond` and `reply`."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus import NexusError
from nexus.testing import LocalNexus


def test_a_function_gets_the_recorded_request_and_returns_the_payload(api, server):
    seen = []
    server.respond("PATCH /workflows/{id}", {"name": "First"}, lambda r: seen.append(r) or r.json)
    assert [api("PATCH /workflows/w1", {"name": name})["name"] for name in "abc"] == [
        "First",
        "b",
        "c",
    ]
    assert seen == server.requests[1:]


def test_a_function_may_use_the_server_and_return_a_model(client, server):
    def renamed(request):
        assert server.chats == {}
        server.reply("Queued by the function")
        return client.agents.update(server.agent_id, role=request.path.rpartition("/")[2])

    server.respond("GET /agents/{id}", renamed)
    assert client.agents.get("Sales").role == "Sales"
    assert client.chat.conversation(server.deployment_id).send("Hi").text.startswith("Queued")


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda request: request.json["name"], "TypeError"),
        (lambda _: pytest.fail("Not expected"), "Not expected"),
        (lambda _: {1, 2}, "set cannot be sent as JSON"),
    ],
)
def test_a_function_that_fails_is_a_500_that_says_why(api, server, caplog, function, cause):
    server.respond("GET /agents", function)
    status, message = api.refused("GET /agents")
    assert (status, cause in message) == (500, True)
    assert "Traceback" in caplog.text
    assert api.send("GET /folders").ok


def test_a_function_answers_each_turn_that_has_nothing_queued(client, server):
    async def backwards(text):
        return text[::-1]

    chat = client.chat.conversation(server.deployment_id)
    server.reply(str.upper)
    server.reply("Queued")
    assert [chat.send(text).text for text in ("a", "b", "c")] == ["Queued", "B", "C"]
    server.reply(backwards, drop_after=2)
    assert [chat.send(text).text for text in ("ab", "cd")] == ["ba", "dc"]


@pytest.mark.parametrize("function", [lambda _: 1 / 0, lambda _: None])
def test_a_function_that_fails_fails_its_turn(client, server, function):
    server.reply(function)
    with pytest.raises(NexusError, match="The function given to LocalNexus failed"):
        client.chat.conversation(server.deployment_id).send("Hi")


def test_a_short_answer_waits_after_its_last_frame(server, visitor):
    server.reply(lambda _: [{"type": "finish"}], hold_after=9)
    events = visitor.say()
    assert next(events)[1] == {"type": "finish"}
    assert visitor("GET /chat/status")["running"] is True
    server.release()
    list(events)
    assert visitor("GET /chat/status")["outcome"] == "completed"


def test_many_functions_can_wait_at_once(client, server):
    together = threading.Barrier(40, timeout=60)
    server.reply(lambda _: str(together.wait()))
    with ThreadPoolExecutor(40) as pool:
        chats = [client.chat.conversation(server.deployment_id) for _ in range(40)]
        assert len(set(pool.map(lambda chat: chat.send("Hi").text, chats))) == 40


def test_a_waiting_function_holds_up_neither_a_stop_nor_the_server(connect):
    never = threading.Event()
    with LocalNexus() as server:
        server.reply(lambda _: never.wait(100) and "Late", stop_delay=0)
        client = connect(server.url, api_key=server.api_key)
        chat = client.chat.conversation(server.deployment_id)
        with chat.stream("Hi") as stream:
            assert chat.stop().outcome == "stopped"
            assert [chunk.type for chunk in stream] == ["abort", "finish"]
    never.set()
