"""What the CLI writes comes out as typed messages, however it is split or corrupt."""

import copy
import itertools
import json
import pickle
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nexus.cortex as sdk
from nexus.cortex._config.config import CliConfig
from nexus.cortex._protocol.machine import StateMachine
from tests.cortex.helpers import of_type, results, sync_only, types

SCHEMA = {"type": "json_schema", "schema": {"type": "object"}}


def read(cortex, cli, *frames, **options):
    turn = cli.turn()
    for frame in frames:
        turn.emit(frame)
    messages = cortex.messages(**options)[1 : len(frames) + 1]
    assert [message.to_dict() for message in messages] == list(frames)
    assert pickle.loads(pickle.dumps(messages)) == messages
    return messages


@sync_only
def test_assistant_and_user_messages(cortex, cli):
    blocks = [
        {"type": "text", "text": "Hi"},
        {"type": "thinking", "thinking": "Hm", "signature": "s"},
        {"type": "tool_use", "id": "t", "name": "Read", "input": {"filePath": "a"}},
        {"type": "tool_result", "tool_use_id": "t", "content": "x", "is_error": False},
        {"type": "image", "source": {}},
    ]
    inner = {"content": blocks, "model": "m", "usage": {"inputTokens": 1}}
    assistant, user, plain, flat = read(
        cortex,
        cli,
        {"type": "assistant", "message": inner, "session_id": "s", "parent_tool_use_id": "p"},
        {"type": "user", "message": {"content": blocks[3:4]}},
        {"type": "user", "message": {"content": "Plain"}},
        {"type": "assistant", "content": blocks[:1]},
    )
    assert (type(assistant), type(user)) == (sdk.AssistantMessage, sdk.UserMessage)
    assert (assistant.model, assistant.usage) == ("m", {"inputTokens": 1})
    assert (assistant.session_id, assistant.parent_tool_use_id) == ("s", "p")
    text, thinking, use, result, unknown = assistant.content
    assert (type(text), text.text) == (sdk.TextBlock, "Hi")
    assert (type(thinking), thinking.thinking) == (sdk.ThinkingBlock, "Hm")
    assert (type(use), use.id, use.name) == (sdk.ToolUseBlock, "t", "Read")
    assert use.input == {"filePath": "a"}
    assert (type(result), result.tool_use_id, result.content) == (sdk.ToolResultBlock, "t", "x")
    assert result.is_error is False
    assert (type(unknown), unknown.type) == (sdk.UnknownBlock, "image")
    assert [block.to_dict() for block in assistant.content] == blocks
    assert (user.content, user.model, user.session_id) == ([result], None, None)
    assert (plain.content, flat.content) == ("Plain", [text])
    assert (assistant.message, plain.message, flat.message) == (inner, {"content": "Plain"}, None)
    assert (assistant.text, flat.text) == ("Hi", "Hi")
    assistant.to_dict()["message"].clear()
    assert assistant.to_dict()["message"] == inner


@sync_only
def test_system_messages(cortex, cli):
    tasks = ["task_started", "task_progress", "task_notification"]
    init, note, *news = read(
        cortex,
        cli,
        {"type": "system", "subtype": "init", "model": "m", "tools": ["Read"], "cwd": "/w"},
        {"type": "system_message", "content": "Note"},
        *({"type": "system", "subtype": subtype, "task_id": "t"} for subtype in tasks),
    )
    assert (init.model, init.tools, init.cwd, init.task_id) == ("m", ["Read"], "/w", None)
    assert (note.type, note.subtype, note.content) == ("system", "system_message", "Note")
    assert [(each.subtype, each.task_id) for each in news] == [(task, "t") for task in tasks]


@pytest.mark.parametrize("subtype", ["success", "error_max_budget_usd"])
@sync_only
def test_results(cortex, cli, subtype):
    fields = {
        "is_error": subtype != "success",
        "result": "r",
        "errors": ["e"],
        "num_turns": 2,
        "duration_ms": 30,
        "usage": {"output_tokens": 1},
        "total_cost_usd": 0.5,
        "permission_denials": [{"tool_name": "Bash"}],
        "structured_output": {"camelCase": 1},
    }
    cli.turn().result(subtype, **fields)
    result = cortex.messages()[-1]
    assert (type(result), result.subtype) == (sdk.ResultMessage, subtype)
    assert {name: getattr(result, name) for name in fields} == fields


@sync_only
def test_the_newer_attributes(cortex, cli):
    init = {key: [key] for key in ("mcp_servers", "agents", "skills", "plugins", "slash_commands")}
    names = "tool_use_id description task_type usage last_tool_name status summary output_file"
    task = {name: name for name in names.split()}
    thinking = {"type": "thinking", "thinking": "Hm", "signature": "s"}
    messages = assistant, user, system, notice, result = read(
        cortex,
        cli,
        {"type": "assistant", "message": {"id": "m", "content": [thinking]}, "error": "limit"},
        {"type": "user", "uuid": "u", "tool_use_result": {"a": 1}},
        {"type": "system", "subtype": "init", "permissionMode": "plan", **init},
        {"type": "system", "subtype": "task_progress", **task},
        {"type": "result", "subtype": "success", "stop_reason": "end", "duration_api_ms": 5},
    )
    assert (assistant.message_id, assistant.error) == ("m", "limit")
    assert (assistant.content[0].signature, user.tool_use_result) == ("s", {"a": 1})
    assert [each.uuid for each in messages] == [None, "u", None, None, None]
    assert ({key: getattr(system, key) for key in init}, system.permission_mode) == (init, "plan")
    assert {name: getattr(notice, name) for name in task} == task
    assert (result.stop_reason, result.duration_api_ms, result.is_error) == ("end", 5, False)


@sync_only
def test_an_absent_is_error_follows_the_subtype(cortex, cli):
    subtypes = ["success", "error", "error_max_structured_output_retries"]
    for subtype in subtypes:
        cli.turn().result(subtype, is_error=None)
    flags = [each.is_error for each in of_type("result", cortex.messages(subtypes))]
    assert flags == [False, True, True]


def test_pickles_of_an_earlier_release_gain_the_newer_attributes():
    stored = Path(__file__).parents[1] / "stored" / "pickles-11bd92a"
    messages = init, assistant, result = pickle.loads(
        (stored / "cortex_messages.pickle").read_bytes()
    )
    assert (init.skills, assistant.message_id, result.uuid, result.output) == (None,) * 4
    assert (assistant.text, assistant.message["role"]) == ("Fixed.", "assistant")
    assert pickle.loads(pickle.dumps(messages)) == copy.deepcopy(messages) == messages
    assert (
        repr(assistant) == "AssistantMessage(content=[TextBlock(text='Fixed.')], model='scripted')"
    )
    assert pickle.loads((stored / "cortex_error.pickle").read_bytes()).result is None


@sync_only
def test_structured_output(cortex, cli):
    cli.turn().result(result="ignored", structured_output={"a": 1})
    cli.turn().say('{"a": 2}')
    cli.turn().say("no JSON")
    cli.turn().result("error_max_turns", result="[1]")
    outputs = of_type("result", cortex.messages(list("abcd"), output_format=SCHEMA))
    assert [each.structured_output for each in outputs] == [{"a": 1}, {"a": 2}, None, None]
    assert cortex.messages(["a", "b"])[-1].structured_output is None


@sync_only
def test_partial_messages(cortex, cli):
    cli.turn().say("One two")
    events = of_type("stream_event", cortex.messages(include_partial_messages=True))
    assert [each.event for each in events] == [
        {"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}}
        for text in ("One ", "two")
    ]


@sync_only
def test_unknown_and_malformed_frames_are_yielded(cortex, cli):
    frames = [
        {"type": "rate_limit", "session_id": "s", "until": 5},
        {"type": ["a"]},
        {},
        {"type": "assistant", "message": 5},
        {"type": "assistant", "message": {"content": [5, {"type": {}}]}},
        {"type": "control_response", "response": None},
        {"type": "control_request"},
    ]
    messages = read(cortex, cli, *frames)
    assert types(messages) == [frame.get("type") for frame in frames]
    assert (type(messages[0]), messages[0].session_id) == (sdk.UnknownMessage, "s")
    assert (messages[3].content, messages[4].content[0]) == (None, 5)
    assert messages[3].text == messages[4].text == ""


@sync_only
def test_corrupt_lines_become_parse_errors(cortex, cli):
    lines = [
        b"Welcome!",
        b"[1]",
        b'{"type": "\xff"}',
        b"[" * 100_000,
        b'{"a":' + b"1" * 5000 + b"}",
    ]
    cli.turn().write(b"\n".join(lines) + b"\n").say("Still here")
    messages = cortex.messages()
    errors = of_type("parse_error", messages)
    assert [each.raw for each in errors] == [line.decode(errors="replace") for line in lines]
    assert "JSON object" in errors[1].error
    assert "utf-8" in errors[2].error
    assert results(messages) == ["Still here"]


def test_crlf_blank_lines_and_an_unterminated_last_line(cortex, cli):
    text = "é😀\u2028\x85\r\n"
    line = json.dumps({"type": "result", "result": text}, ensure_ascii=False).encode()
    cut = line.index("😀".encode()) + 2
    cli.turn().write(b'\r\n\n  \n{"type":"x"}\r\n' + line[:cut]).pause(0.02).write(
        line[cut:]
    ).exit()
    messages = cortex.messages()
    assert (types(messages), results(messages)) == (["system", "x", "result"], [text])


def test_a_line_of_40_megabytes(cortex, cli):
    cli.turn().write(b'{"type":"result","result":"').write(b"x" * 40, times=10**6).write(b'"}\n')
    assert cortex.messages()[1].result.count("x") == 40_000_000


@sync_only
def test_a_line_past_64_mebibytes_is_refused_before_it_ends(cortex, cli):
    cli.turn().write(b"x" * 65, times=1 << 20).pause()
    with pytest.raises(sdk.CortexError, match=r"max_buffer_size \(67,108,864 bytes\)"):
        cortex.messages()


def test_max_buffer_size_is_exact(cortex, cli):
    cli.turn().write(b"x" * 500 + b"\r\n" + b"y" * 501 + b"\n").say("Never read")
    session, seen = cortex.session(max_buffer_size=500), []
    session.send("Hi")
    with pytest.raises(sdk.CortexError, match="max_buffer_size"):
        seen.extend(session.stream())
    assert types(seen) == ["system", "parse_error"]
    with pytest.raises(sdk.CortexError, match="max_buffer_size"):
        session.send("Again")


frames = st.builds(
    lambda text: {"type": "note", "text": text}, st.text("a é😀\r\n\u2028\\", max_size=12)
)
corrupt = st.binary(min_size=1, max_size=8).map(lambda data: b"?" + data.hex().encode() + b"\xff")
outputs = st.lists(st.tuples(frames | corrupt, st.sampled_from([b"\n", b"\r\n", b"\n \r\n"])))


@st.composite
def split_output(draw):
    """Output in pieces, and what it holds: frames, and the text of corrupt lines."""
    data, expected = b"", []
    for item, ending in draw(outputs):
        is_frame = isinstance(item, dict)
        data += (json.dumps(item, ensure_ascii=False).encode() if is_frame else item) + ending
        expected.append(item if is_frame else item.decode(errors="replace"))
    data = data.rstrip() if draw(st.booleans()) else data
    cuts = sorted({0, len(data), *draw(st.sets(st.integers(0, len(data))))})
    return [data[start:end] for start, end in itertools.pairwise(cuts)], expected


def content(message):
    return message.raw if message.type == "parse_error" else message.to_dict()


@settings(max_examples=25)
@given(split_output())
def test_any_split_of_the_output_gives_the_same_messages(case):
    """Pipes merge writes at will, so exact cuts are made on the state machine of both clients."""
    pieces, expected = case
    bytewise = [bytes([byte]) for byte in b"".join(pieces)]
    for split in (pieces, bytewise):
        machine = StateMachine(CliConfig({}, allow_async=False), threading.Event)
        for piece in [*split, b""]:
            machine.receive_stdout(piece)
        assert [content(message) for _, message in machine.inbox.upcoming.messages] == expected
