"""What the CLI writes comes out as typed messages, however it is cut up or spoiled."""

import itertools
import json
import pickle
import threading

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nexus.cortex as sdk
from nexus.cortex._plan import Plan
from nexus.cortex._protocol import Protocol
from nexus.testing import ScriptedCortex
from tests.cortex.helpers import eventually, of_type, results, types

SCHEMA = {"type": "json_schema", "schema": {"type": "object"}}


def read(cortex, cli, *frames, **options):
    turn = cli.turn()
    for frame in frames:
        turn.emit(frame)
    messages = cortex.run(**options)[1 : len(frames) + 1]
    assert [message.to_dict() for message in messages] == list(frames)
    assert pickle.loads(pickle.dumps(messages)) == messages
    return messages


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
    assistant.to_dict()["message"].clear()
    assert assistant.to_dict()["message"] == inner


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


@pytest.mark.parametrize(
    "subtype", ["success", "error_during_execution", "error_max_turns", "error_max_budget_usd"]
)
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
    result = cortex.run()[-1]
    assert (type(result), result.subtype) == (sdk.ResultMessage, subtype)
    assert {name: getattr(result, name) for name in fields} == fields


def test_structured_output(cortex, cli):
    cli.turn().result(result="ignored", structured_output={"a": 1})
    cli.turn().say('{"a": 2}')
    cli.turn().say("no JSON")
    cli.turn().result("error_max_turns", result="[1]")
    outputs = of_type("result", cortex.run(list("abcd"), output_format=SCHEMA))
    assert [each.structured_output for each in outputs] == [{"a": 1}, {"a": 2}, None, None]
    assert cortex.run(["a", "b"])[-1].structured_output is None


def test_partial_messages(cortex, cli):
    cli.turn().say("One two")
    events = of_type("stream_event", cortex.run(include_partial_messages=True))
    assert [each.event for each in events] == [
        {"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}}
        for text in ("One ", "two")
    ]


def test_unknown_and_misshapen_frames_are_handed_over(cortex, cli):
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


def test_spoiled_lines_become_parse_errors(cortex, cli):
    lines = [
        b"Welcome!",
        b"[1]",
        b'{"type": "\xff"}',
        b"[" * 100_000,
        b'{"a":' + b"1" * 5000 + b"}",
    ]
    cli.turn().write(b"\n".join(lines) + b"\n").say("Still here")
    messages = cortex.run()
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
    messages = cortex.run()
    assert (types(messages), results(messages)) == (["system", "x", "result"], [text])


def test_a_line_of_40_megabytes(cortex, cli):
    cli.turn().write(b'{"type":"result","result":"').write(b"x" * 40, times=10**6).write(b'"}\n')
    assert cortex.run()[1].result.count("x") == 40_000_000


def test_a_line_past_64_mebibytes_is_refused_before_it_ends(cortex, cli):
    cli.turn().write(b"x" * 65, times=1 << 20).pause()
    with pytest.raises(sdk.CortexError, match=r"max_buffer_size \(67,108,864 bytes\)"):
        cortex.run()


def test_max_buffer_size_is_exact(cortex, cli):
    cli.turn().write(b"x" * 500 + b"\r\n" + b"y" * 501 + b"\n").say("Never read")
    session, seen = cortex.session(max_buffer_size=500), []
    session.send("Hi")
    with pytest.raises(sdk.CortexError, match="max_buffer_size"):
        seen.extend(session.stream())
    assert types(seen) == ["system", "parse_error"]
    with pytest.raises(sdk.CortexError, match="max_buffer_size"):
        session.send("Again")


def test_stderr_comes_as_messages_and_to_the_callback(cortex, cli, caplog):
    def report(line):
        lines.append(line)
        raise ValueError("A faulty callback")

    lines = []
    cli.turn().stderr("one\r").stderr("twö")
    events = of_type("stderr", cortex.run(stderr=report))
    assert [each.data for each in events] == lines == ["one", "twö"]
    assert events[0].to_dict() == {"type": "stderr", "data": "one"}
    assert "A faulty callback" in caplog.text


def test_an_async_stderr_callback_is_for_the_async_client(cortex, cli, caplog):
    async def report(line):
        lines.append(line)
        raise ValueError("A faulty callback")

    lines = []
    cli.turn().stderr("one").stderr("two")
    if cortex.is_async:
        cortex.run(stderr=report)
        assert lines == ["one", "two"]
        assert "A faulty callback" in caplog.text
    else:
        with pytest.raises(sdk.CortexError, match="stderr must be a plain function"):
            cortex.run(stderr=report)


@pytest.mark.parametrize(
    ("line", "times"), [("x" * 999, 4000), ("x" * 3_000_000, 1)], ids=["lines", "one"]
)
def test_a_flood_of_stderr_loses_only_its_oldest_lines(cortex, cli, line, times):
    release, lines = threading.Event(), []
    cli.turn().stderr("first").stderr(line, times=times).stderr("last").exit()
    session = cortex.session(stderr=lambda line: release.wait() and lines.append(line))
    session.send("Hi")
    eventually(lambda: "ready" not in repr(session))  # all was drained, with the callback stuck
    release.set()
    eventually(lambda: "last" in lines)
    seen = []
    with pytest.raises(sdk.CortexError) as caught:
        seen.extend(session.stream())
    kept = [each.data for each in of_type("stderr", seen)]
    assert (seen[0].subtype, kept[-1], "first" in kept) == ("init", "last", False)
    assert 1 << 19 < sum(map(len, kept)) <= 1 << 20
    assert sum(map(len, lines)) <= 2 << 20  # the batch that was stuck, and the backlog
    assert caught.value.stderr.endswith("x\nlast")
    assert len(caught.value.stderr) <= 4096


frames = st.builds(lambda text: {"type": "note", "text": text}, st.text(max_size=12))
spoiled = st.binary(min_size=1, max_size=8).map(lambda data: b"?" + data.hex().encode() + b"\xff")
outputs = st.lists(st.tuples(frames | spoiled, st.sampled_from([b"\n", b"\r\n", b"\n \r\n"])))


@st.composite
def split_output(draw):
    """Output in pieces, and what it holds: frames, and the text of spoiled lines."""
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


@given(split_output())
def test_any_split_of_the_output_gives_the_same_messages(case):
    """Pipes merge writes at will, so exact cuts are made on the state machine of both clients."""
    pieces, expected = case
    bytewise = [bytes([byte]) for byte in b"".join(pieces)]
    for split in (pieces, bytewise):
        protocol = Protocol(Plan({}, awaits=False), threading.Event)
        for piece in [*split, b""]:
            protocol.receive_stdout(piece)
        seen = []
        while protocol._inbox:
            seen.append(content(protocol._inbox.take()))
        assert seen == expected


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(split_output())
def test_split_output_over_real_pipes(cortex, case):
    pieces, expected = case
    with ScriptedCortex() as cli:
        turn = cli.turn()
        for piece in pieces:
            turn.write(piece).pause(0.001)
        turn.write(b"\n")
        assert [content(each) for each in cortex.run(cli_path=cli.path)[1:-1]] == expected
