"""What tools were given and what they returned stays out of the browser, unless the app says so."""

import json

import pytest

from tests.web.fixtures import everywhere
from tests.web.visitor import chunks

SECRET = "FRAUD-RISK"
EXTRAS = {"providerMetadata": {"crm": {"note": SECRET}}, "toolMetadata": {"n": SECRET}, "x": SECRET}


def call(call_id, name, **fields):
    named = {"toolCallId": call_id, "toolName": name, "title": SECRET, **EXTRAS, **fields}
    return [
        {"type": "tool-input-start", **named},
        {"type": "tool-input-delta", "toolCallId": call_id, "inputTextDelta": SECRET},
        {"type": "tool-input-available", "input": {"about": SECRET}, **named},
    ]


FRAMES = [
    *call("a", "crm"),
    {"type": "tool-output-available", "toolCallId": "a", "output": SECRET, **EXTRAS},
    *call("b", "refund", dynamic=True),
    {"type": "tool-approval-request", "toolCallId": "b", "approvalId": "p", "reason": SECRET},
    {"type": "tool-approval-response", "approvalId": "p", "approved": True, "reason": SECRET},
    {"type": "tool-output-error", "toolCallId": "b", "errorText": SECRET},
    {"type": "tool-output-available", "toolCallId": "nameless", "output": SECRET},
    {"type": "text-start", "id": "t"},
    {"type": "text-delta", "id": "t", "delta": "tool-free"},
    {"type": "finish"},
]


@everywhere
def test_by_default_a_tool_part_keeps_only_its_name_call_id_and_state(
    ada, server, mount, rows, finished
):
    server.reply(FRAMES, hold_after=len(FRAMES) - 1)
    responses = [ada.send("Hi", id="m1"), ada.replay()]
    server.release()
    streams = [list(chunks(response)) for response in responses]
    streams += [list(chunks(ada.replay())), list(chunks(ada.send("Hi", id="m1")))]

    assert streams == [streams[0]] * 4
    assert SECRET not in json.dumps([streams, ada.messages()])
    crm = {"toolCallId": "a", "toolName": "crm"}
    assert streams[0][1:4] == [
        {"type": "tool-input-start", **crm},
        {"type": "tool-input-available", **crm, "input": None},
        {"type": "tool-output-available", "toolCallId": "a", "output": None},
    ]
    assert ada.messages()[1]["parts"][:2] == [
        {"type": "tool-crm", **crm, "state": "output-available", "input": None, "output": None},
        {
            "type": "dynamic-tool",
            "toolCallId": "b",
            "toolName": "refund",
            "state": "output-error",
            "input": None,
            "errorText": "The tool failed.",
            "approval": {"id": "p", "approved": True},
        },
    ]
    assert (finished[0].message.parts[0].output, SECRET in str(rows())) == (SECRET, True)

    mount(tool_details=True)
    assert list(chunks(ada.replay()))[1:-2] == FRAMES[:-1]
    assert ada.messages()[1]["parts"][0]["output"] == SECRET


@pytest.mark.parametrize(("public", "frames"), [("crm", FRAMES[:4]), ("refund", FRAMES[4:10])])
def test_a_list_lets_through_only_the_tools_that_it_names(ada, server, mount, public, frames):
    mount(tool_details=[public])
    server.reply(FRAMES)

    assert [chunk for chunk in chunks(ada.send("Hi")) if SECRET in str(chunk)] == frames
    parts = ada.messages()[1]["parts"]
    assert [part["toolName"] for part in parts if SECRET in str(part)] == [public]


def test_a_public_tool_does_not_inherit_the_result_of_a_call_with_its_id(ada, server, mount):
    mount(tool_details=["weather"])
    second = {"type": "tool-input-available", "toolCallId": "a", "toolName": "weather", "input": 1}
    server.reply([*FRAMES[:4], second, {"type": "finish"}])
    ada.ask("Hi")

    parts = ada.messages()[1]["parts"]
    assert [(part["toolName"], part["input"]) for part in parts] == [("crm", None), ("weather", 1)]
    assert SECRET not in str(parts)


def test_a_call_id_that_comes_again_takes_its_new_tools_rule(ada, server, mount):
    mount(tool_details=["weather"])
    result = {"type": "tool-output-available", "toolCallId": "0"}
    first = {"type": "tool-input-available", "toolCallId": "0", "toolName": "weather", "input": 1}
    step, second = {"type": "start-step"}, [*call("0", "crm"), {**result, "output": SECRET}]
    server.reply([first, {**result, "output": "sunny"}, step, *second, {"type": "finish"}])

    for seen in str(list(chunks(ada.send("Hi")))), str(ada.messages()):
        assert ("sunny" in seen, SECRET in seen) == (True, False)
