"""What holds for any split of the bytes, and any sequence of cuts."""

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.support.framing import reference_events, split_events
from tests.support.turns import ask, dicts, rest_of, resuming, sse
from tests.support.wire import FIN, FRAMINGS, RST

WORDS = [b"\n", b"\n\n", b"\r", b"\r\n", b"data:", b"data: x", b"data", b"id: ", b":", b" ", b"\0"]
WORDS += [text.encode() for text in ("\ufeff", "✅", "\u2028", "\x0b")] + [b"\xe2\x9c"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), min_size=8).map(b"".join), st.sets(st.integers(0, 80)))
@example("data: a\n\n\ufeffdata: b\n\n".encode(), {9})
def test_framing_does_not_depend_on_where_packets_split(data, cuts):
    expected = reference_events(data)
    assert split_events(data, cuts) == expected
    assert split_events(data, range(len(data))) == expected


@st.composite
def turns(draw):
    """A turn with blocks of text and of reasoning, which may overlap and may reuse an id."""
    frames, open_blocks = [{"type": "start"}], []
    blocks = st.sampled_from([("text", "a"), ("text", "b"), ("reasoning", "r")])
    for block, text in draw(st.lists(st.tuples(blocks, st.text(max_size=3)), max_size=10)):
        kind, id = block
        if block not in open_blocks:
            open_blocks.append(block)
            frames.append({"type": f"{kind}-start", "id": id})
        if text:
            frames.append({"type": f"{kind}-delta", "id": id, "delta": text})
        else:
            open_blocks.remove(block)
            frames.append({"type": f"{kind}-end", "id": id})
    return [*frames, {"type": "finish", "finishReason": "stop"}]


cuts = st.tuples(st.integers(0, 300), st.sampled_from(FRAMINGS), st.sampled_from([None, FIN, RST]))


@settings(
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(turns(), st.lists(cuts, min_size=1, max_size=12))
def test_any_sequence_of_cuts_gives_the_uncut_turn(api, wire, waits, frames, cuts):
    def outcome():
        ids = []
        stream = ask(api, on_event_id=ids.append)
        return dicts(stream), ids, stream.final_message()

    def cut_short(number, size, framing, end):
        def reply(request):
            events = rest_of(frames, request)
            if number % 5 == 0:  # every fifth brings an event, or the turn would be given up
                first = next((n for n, event in enumerate(events) if event.startswith(b"id")), 0)
                kept = len(b"".join(events[: first + 1]))
            else:
                kept = 0
            return sse(b"".join(events)[: kept + size], framing=framing, end=end)

        return reply

    wire.script(resuming(frames))
    uncut = outcome()
    assert uncut[0] == frames
    wire.script(*(cut_short(number, *cut) for number, cut in enumerate(cuts)), resuming(frames))
    assert outcome() == uncut
    assert wire.methods.count("POST") == 1
