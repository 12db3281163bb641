"""How the chunks of a turn fold into its final message."""

import pickle

import pytest

from tests.support.turns import DONE, ask, delta, dicts, events_of, sse


@pytest.fixture
def fold(api, wire):
    def fold(*frames):
        wire.script(sse(*events_of(frames), DONE))
        stream = ask(api)
        chunks = list(stream)
        message = stream.final_message()
        assert dicts(chunks) == list(frames)  # folding changes no chunk
        return message

    return fold


def tool(step, id="c1", **fields):
    return {"type": f"tool-{step}", "toolCallId": id, **fields}


def test_each_block_is_a_part_in_the_order_of_opening(fold):
    message = fold(
        {"type": "start", "messageId": "m1", "messageMetadata": {"a": {"x": 1}}},
        {"type": "reasoning-start", "id": "a"},
        {"type": "text-start", "id": "a"},
        {"type": "text-start", "id": "b"},
        delta("2", "b"),
        {"type": "reasoning-delta", "id": "a", "delta": "Hmm"},
        delta("1"),
        {"type": "reasoning-end", "id": "a"},
        {"type": "text-end", "id": "a"},
        {"type": "text-start", "id": "a"},
        delta("3"),
        {"type": "finish", "finishReason": "length", "messageMetadata": {"a": {"y": 2}}},
    )
    assert [(part.type, part.text, part.state) for part in message.parts] == [
        ("reasoning", "Hmm", "done"),
        ("text", "1", "done"),
        ("text", "2", "streaming"),
        ("text", "3", "streaming"),
    ]
    assert (message.id, message.text, message.finish_reason) == ("m1", "123", "length")
    assert message.metadata == {"a": {"x": 1, "y": 2}}
    assert pickle.loads(pickle.dumps(message)) == message


def test_a_tool_call_is_one_part_whose_state_moves_on(fold):
    steps = {
        "input-streaming": tool("input-start", toolName="search"),
        "input-available": tool("input-available", toolName="search", input={"q_x": 1}),
        "approval-requested": tool("approval-request", approvalId="p1"),
        "approval-responded": {
            "type": "tool-approval-response",
            "approvalId": "p1",
            "approved": True,
        },
        "output-available": tool("output-available", output=[1]),
    }
    for count, state in enumerate(steps, 1):
        [part] = fold(*list(steps.values())[:count]).parts
        assert (part.type, part.tool_call_id, part.state) == ("tool-search", "c1", state)
    assert (part.input, part.output) == ({"q_x": 1}, [1])
    assert part.approval == {"id": "p1", "approved": True}


def test_a_call_id_that_comes_again_in_a_later_step_is_another_call(fold):
    message = fold(
        {"type": "start-step"},
        tool("input-available", toolName="f", input={}),
        tool("output-available", output=1),
        {"type": "start-step"},
        tool("input-available", toolName="g", input={}),
        tool("output-available", output=2),
    )
    assert [(part.type, part.output) for part in message.parts] == [("tool-f", 1), ("tool-g", 2)]


def test_a_tool_part_keeps_the_metadata_and_the_reasons_of_both_sides(fold):
    [part] = fold(
        tool("input-available", toolName="f", input={}, providerMetadata={"a": 1}),
        tool("approval-request", approvalId="p1", reason="It pays", signature="s"),
        {"type": "tool-approval-response", "approvalId": "p1", "approved": True, "reason": "OK"},
        tool("output-available", output=1, providerMetadata={"b": 2}),
    ).parts
    json = part.to_dict()
    assert (json["callProviderMetadata"], json["resultProviderMetadata"]) == ({"a": 1}, {"b": 2})
    request = {"id": "p1", "requestReason": "It pays", "signature": "s"}
    assert part.approval == {**request, "approved": True, "reason": "OK"}


def test_tool_calls_end_each_in_its_own_way(fold):
    message = fold(
        *(tool("input-available", id, toolName="t", input={}, dynamic=id == "c") for id in "abc"),
        tool("output-denied", "c"),
        tool("output-available", "a", output=1, preliminary=True),
        tool("output-error", "b", errorText="Broke"),
        tool("output-available", "a", output=2),
    )
    assert [(p.type, p.state, p.output, p.error_text, p.preliminary) for p in message.parts] == [
        ("tool-t", "output-available", 2, None, None),
        ("tool-t", "output-error", None, "Broke", None),
        ("dynamic-tool", "output-denied", None, None, None),
    ]


def test_sources_and_files_are_parts(fold):
    frames = [
        {"type": "source-url", "sourceId": "s1", "url": "https://example.test"},
        {"type": "source-document", "sourceId": "s2", "mediaType": "text/plain", "title": "T"},
        {"type": "file", "url": "data:,x", "mediaType": "text/plain"},
    ]
    message = fold({"type": "start-step"}, *frames, {"type": "finish-step"})
    assert message.to_dict()["parts"] == frames
    assert (message.parts[0].source_id, message.text) == ("s1", "")


def test_data_replaces_by_type_and_id_unless_transient(fold):
    message = fold(
        {"type": "data-a", "id": "1", "data": "old"},
        {"type": "data-b", "id": "1", "data": "other type"},
        {"type": "data-a", "data": "no id"},
        {"type": "data-a", "data": "no id"},
        {"type": "data-a", "id": "1", "data": "new"},
        {"type": "data-a", "id": "1", "data": "passing", "transient": True},
    )
    assert [part.data for part in message.parts] == ["new", "other type", "no id", "no id"]


def test_odd_frames_never_cost_the_text(fold):
    message = fold(
        delta("no opener", id=["unhashable"]),
        delta(7),
        {"type": "text-end", "id": "never opened"},
        {"type": ["a", "list"]},
        {"no": "type"},
        {"type": "tool-approval-response", "approvalId": "unknown"},
        tool("output-available", id={}),
        {"type": "data-a", "id": {}},
        {"type": "finish", "finishReason": "brand-new", "messageMetadata": 7},
    )
    assert (message.text, message.finish_reason) == ("no opener", "brand-new")
