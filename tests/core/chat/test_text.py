"""A turn's text and its verdict, when the server sends them in awkward ways."""

import itertools
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nexus import NexusJobError
from tests.support.turns import DONE, ask, delta, frames_of, sse
from tests.support.wire import ok


def escaped(frames):
    """The turn with its text as ASCII escapes, which is the only way to send half a character."""
    events = (f"id: t1:{n}\ndata: {json.dumps(frame)}\n\n" for n, frame in enumerate(frames, 1))
    return sse("".join(events).encode(), DONE)


@pytest.mark.parametrize(
    ("deltas", "text"),
    [
        (["Done \ud83c", "\udf89!"], "Done 🎉!"),
        (["\ud83c", "", "\udf89"], "🎉"),
        (["a\ud83c", "b"], "a\ufffdb"),
        (["\udf89a", "\ud83c"], "\ufffda\ufffd"),
        (["\ufeffé", "\ud83c", "\ud83c", "\udf89"], "\ufeffé\ufffd🎉"),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("has_text_end", [True, False])
def test_a_character_split_between_deltas_is_joined(api, wire, capsys, deltas, text, has_text_end):
    frames = [frame for frame in frames_of(*deltas) if has_text_end or frame["type"] != "text-end"]
    wire.script(escaped(frames))
    assert "".join(ask(api).text_stream) == text
    assert ask(api).final_message().text == text
    ask(api).display()
    assert capsys.readouterr().out == text + "\n"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(text=st.text(), cuts=st.lists(st.integers(0, 20), max_size=6))
def test_text_survives_any_cuts_in_its_utf_16(api, wire, text, cuts):
    units = text.encode("utf-16-le")
    bounds = [0, *sorted(2 * cut for cut in cuts), len(units) + 40]
    pieces = [
        units[a:b].decode("utf-16-le", "surrogatepass") for a, b in itertools.pairwise(bounds)
    ]
    wire.script(escaped(frames_of(*pieces)))
    stream = ask(api)
    assert "".join(stream.text_stream) == stream.final_message().text == text


def test_chunks_and_text_can_be_read_in_turn(api, wire):
    wire.script(escaped(frames_of("a", "b", "c")))
    stream = ask(api)
    texts = iter(stream.text_stream)
    assert (next(texts), next(stream).delta, list(texts)) == ("a", "b", ["c"])


@pytest.mark.parametrize("outcome", ["failed", "completed", "stopped"])
def test_a_finish_reason_of_error_fails_the_turn_unless_it_was_stopped(api, wire, outcome):
    frames = [delta("Half"), {"type": "finish", "finishReason": "error"}]
    wire.script(escaped(frames), ok({"turnId": "t1", "running": False, "outcome": outcome}))
    if outcome == "stopped":
        assert ask(api).final_message().text == "Half"
    else:
        with pytest.raises(NexusJobError) as caught:
            list(ask(api).text_stream)
        assert (caught.value.last.text, caught.value.last.finish_reason) == ("Half", "error")
