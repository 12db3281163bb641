"""A transcript arrives newest page first, and is iterated oldest first."""

import pickle

import pytest

from nexus import NexusError
from tests.support.blocking import unwrap
from tests.support.wire import ok

PAGES = ["56", "34", "12"]


@pytest.fixture(params=["get_messages", "history"])
def transcript(request, api, wire):
    """Scripts the pages, newest first, and returns the first."""

    def transcript(pages=PAGES):
        replies = []
        for ids in pages:
            page = {"messages": [{"id": id} for id in ids], "hasMore": ids is not pages[-1]}
            if request.param == "get_messages":
                page["nextBefore"] = ids[0] if page["hasMore"] else None
            replies.append(ok(page))
        wire.script(*replies)
        if request.param == "history":
            return api.chat.history("d1", token="t", limit=2)
        return api.conversations.get_messages("c1", limit=2)

    return transcript


def ids(messages):
    return "".join(message.id for message in messages)


def test_it_is_iterated_oldest_first_and_keeps_the_newest_page(transcript, wire):
    newest = transcript()
    assert (ids(newest), ids(newest.messages)) == ("123456", "56")
    assert [dict(request.query).get("before") for request in wire.requests] == [None, "5", "3"]


@pytest.mark.parametrize(("max_rows", "rows"), [(None, "123456"), (1, "1"), (3, "123")])
def test_a_dataframe_starts_at_the_oldest_message(transcript, max_rows, rows):
    assert "".join(transcript().to_dataframe(max_rows=max_rows)["id"]) == rows


def test_a_message_on_two_pages_comes_once(transcript):
    assert ids(transcript(["34", "23", "12"])) == "1234"


def test_an_empty_transcript_costs_one_request(transcript, wire):
    assert (ids(transcript([""])), len(wire.requests)) == ("", 1)


def test_a_copy_of_the_newest_page_does_not_pass_for_the_start(transcript):
    copy = pickle.loads(pickle.dumps(unwrap(transcript())))
    assert ids(copy.messages) == "56"
    for use in list, lambda page: page.to_dataframe(max_rows=1):
        with pytest.raises(NexusError, match="holds no client"):
            use(copy)


def test_a_history_that_promises_more_after_an_empty_page_raises(api, wire):
    wire.script(ok({"messages": [], "hasMore": True}))
    with pytest.raises(NexusError, match="leads back"):
        list(api.chat.history("d1", token="t"))
