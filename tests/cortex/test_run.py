"""`run`, `ask` and `output_type`: one call gives a validated answer or an error."""

import dataclasses
import datetime
import json
import pickle
import sys
from collections.abc import Callable

import pydantic
import pytest

from nexus import NexusTimeoutError
from nexus.cortex import CortexError, CortexTimeoutError
from tests.cortex.helpers import assert_ended, is_running, of_type, subtypes, sync_only


class Review(pydantic.BaseModel, strict=True):
    score: int
    due: datetime.date


@dataclasses.dataclass
class Point:
    x: int


ANSWER = {"score": 4, "due": "2026-01-02"}
REVIEW = Review(score=4, due=datetime.date(2026, 1, 2))


@pytest.fixture(params=["run", "ask"])
def ask(request, cortex):
    def ask(**options):
        return cortex.session(**options).ask("Hi")

    return cortex.run if request.param == "run" else ask


@pytest.fixture
def short_interrupt(monkeypatch):
    monkeypatch.setattr("nexus.cortex._protocol.ask._INTERRUPT_TIMEOUT", 0.05)


def test_run_returns_the_result_and_closes(cortex, cli):
    result = cortex.run("Hello", timeout=60)
    assert (result.type, result.result, result.output) == ("result", "You said: Hello", None)
    assert not is_running(cli.launches[0]["pid"])


def test_a_failed_turn_is_an_error_with_its_result(ask, cli):
    cli.turn().result("error_max_turns", errors=["One", "Two"]).exit(1)
    with pytest.raises(CortexError, match=r"error_max_turns\): One; Two") as caught:
        ask()
    assert pickle.loads(pickle.dumps(caught.value)).result.errors == ["One", "Two"]


def test_a_failed_turn_is_not_called_a_success(cortex, cli):
    cli.turn().result(is_error=True, result="Overloaded")
    with pytest.raises(CortexError, match=r"^The turn failed: Overloaded$"):
        cortex.run()
    assert not is_running(cli.launches[0]["pid"])


def test_other_errors_have_no_result(ask, cli):
    cli.turn().say("Half").exit(3)
    with pytest.raises(CortexError, match="exit code 3") as caught:
        ask()
    assert (caught.value.result, caught.value.exit_code) == (None, 3)


def test_a_timeout_interrupts_and_leaves_the_session_usable(cortex, cli):
    cli.turn().pause()
    session = cortex.session()
    with pytest.raises(CortexTimeoutError, match=r"\(0.05 s\). The turn was interrupted") as caught:
        session.ask("Slow", timeout=0.05)
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, NexusTimeoutError)
    assert (error.timeout, error.result.errors, error.last) == (0.05, ["Interrupted"], None)
    assert (session.ask("Next").result, subtypes(cli)) == ("You said: Next", ["interrupt"])


def test_a_turn_that_ignores_the_interrupt_is_closed(cortex, cli, short_interrupt):
    cli.ignore("interrupt")
    cli.turn().pause()
    session = cortex.session()
    with pytest.raises(CortexTimeoutError, match="the CLI was closed") as caught:
        session.ask("Slow", timeout=0.05)
    assert (is_running(session.pid), caught.value.result) == (False, None)


@pytest.mark.parametrize("stage", ["version", "handshake", "turn"])
def test_the_timeout_of_run_covers_every_stage(cortex, cli, wrap, tmp_path, stage):
    cli.turn().pause()
    if stage == "handshake":
        cli.ignore("initialize")
    (tmp_path / "pids").touch()
    note_pid = f"echo $$ >> {tmp_path}/pids"
    hang = f"{note_pid}; exec sleep 600"
    path = wrap(f"{note_pid}; play", version=hang if stage == "version" else note_pid)
    with pytest.raises(CortexTimeoutError):
        cortex.run(cli_path=path, disallowed_tools=["Bash"], timeout=0.15)
    assert_ended((tmp_path / "pids").read_text().split())


@sync_only
@pytest.mark.parametrize(
    ("output_type", "answer", "expected"),
    [(Review, ANSWER, REVIEW), (list[Point], [{"x": 1}], [Point(1)]), (int | None, None, None)],
)
def test_a_typed_answer_from_the_field_or_the_text(cortex, cli, output_type, answer, expected):
    cli.turn().say(json.dumps(answer))
    cli.turn().result(result="null", structured_output=answer)
    cli.turn().say(f"Here it is:\n```json\n{json.dumps(answer)}\n```\n")
    session = cortex.session(output_type=output_type)
    for result in map(session.ask, "abc"):
        assert result.output == pickle.loads(pickle.dumps(result)).output == expected
    arguments = cli.launches[0]["arguments"]
    schema = json.loads(arguments[arguments.index("--json-schema") + 1])
    assert schema == pydantic.TypeAdapter(output_type).json_schema()


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"structured_output": ANSWER | {"score": "high"}}, "score: Input should be a valid int"),
        ({"result": "Looks good"}, "it is not JSON"),
        ({"result": None}, "without an answer"),
    ],
)
def test_an_invalid_answer_is_an_error_with_its_result(cortex, cli, fields, complaint):
    class Local(Review):
        """Pickle cannot import this class, but the error must still survive a task queue."""

    cli.turn().result(**fields)
    with pytest.raises(CortexError, match=complaint) as caught:
        cortex.run(output_type=Local)
    assert pickle.loads(pickle.dumps(caught.value)).result == caught.value.result is not None


def test_output_format_needs_json_and_reads_it_from_a_fence(cortex, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic", None)
    cli.turn().say('```json\r\n{"a": 1}\r\n```')
    cli.turn().say("null")
    cli.turn().say("Looks good")
    session = cortex.session(output_format={"type": "json_schema", "schema": {}})
    fenced = session.ask("a")
    assert (fenced.output, fenced.structured_output) == ({"a": 1}, {"a": 1})
    assert session.ask("b").output is None
    with pytest.raises(CortexError, match="not fit output_format: it is not JSON") as caught:
        session.ask("c")
    assert caught.value.result.result == "Looks good"


def test_a_query_raises_only_when_the_output_is_read(cortex, cli):
    cli.turn().say("{}")
    cli.turn().result("error_max_structured_output_retries", result=json.dumps(ANSWER))
    cli.turn().say(json.dumps(ANSWER))
    *bad, good = of_type("result", cortex.messages(list("abc"), output_type=Review))
    for result, complaint in zip(bad, ["Field required", "The turn failed"], strict=True):
        with pytest.raises(CortexError, match=complaint) as caught:
            _ = result.output
        assert caught.value.result is result
    assert good.output is good.output
    assert (good.output, good.structured_output) == (REVIEW, ANSWER)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"output_type": Review, "output_format": {}}, "not both"),
        ({"output_type": type("Plain", (), {})}, "output_type cannot be used"),
        ({"output_type": Callable[[], int]}, "output_type cannot be used"),
        ({"output_type": {"type": "object"}}, "use output_format"),
        ({"timeout": 0}, "timeout must be above zero"),
        ({"timeout": "5"}, "timeout must be a number"),
        ({"prompt": ["a", "b"]}, "A prompt is a string or a dict"),
    ],
)
def test_bad_arguments_start_no_process(cortex, cli, options, complaint):
    with pytest.raises(CortexError, match=complaint):
        cortex.run(**options)
    assert cli.launches == []


def test_output_type_needs_pydantic(cortex, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic", None)
    with pytest.raises(CortexError, match="the 'pydantic' extra"):
        cortex.run(output_type=int)
    assert cli.launches == []
