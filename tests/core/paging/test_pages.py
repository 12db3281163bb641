"""Iterating a list gives every item once, and ends."""

import pytest

from nexus import NexusError, NexusServerError
from tests.support.blocking import unwrap
from tests.support.wire import ok, refusal

MORE, LAST = {"hasMore": True}, {"hasMore": False}


def items(ids):
    return [{"id": id} for id in ids]


def page(ids, meta=None):
    return ok(items(ids), meta)


def read(pages, into=None):
    into = [] if into is None else into
    for item in pages:
        into.append(item.id)
    return "".join(into)


def test_later_pages_load_on_demand_with_the_same_arguments(api, wire):
    wire.script(page("ab", MORE), page("cd", MORE), page("e", LAST))
    walk = iter(api.agents.list(status="ACTIVE", page=2, limit=2))
    assert [next(walk).id, next(walk).id, len(wire.requests)] == ["a", "b", 1]
    assert read(walk) == "cde"
    assert [dict(request.query) for request in wire.requests] == [
        {"status": "ACTIVE", "limit": "2", "page": number} for number in "234"
    ]


def test_a_later_page_that_fails_raises_and_the_walk_can_start_again(api, wire):
    wire.script(page("ab", MORE), refusal(500), page("c", LAST))
    first, seen = api.agents.list(), []
    with pytest.raises(NexusServerError):
        read(first, seen)
    assert seen == ["a", "b"]
    assert read(first) == "abc"


@pytest.mark.parametrize(
    ("meta", "paging"),
    [
        ({"hasMore": False, "page": 1, "totalPages": 9}, "exhausted"),
        ({"page": 1, "totalPages": 2, "limit": 5, "total": 1}, "has-more"),
        ({"page": 2, "limit": 5, "total": 10}, "exhausted"),
        ({"page": 1, "limit": 5, "total": 6}, "has-more"),
        ({"hasMore": "yes", "page": "1", "totalPages": 2}, "did-not-say"),
        (None, "did-not-say"),
    ],
)
def test_paging_goes_by_the_best_evidence(api, wire, meta, paging):
    wire.script(page("a", meta))
    result = api.agents.list()
    assert (result.meta.paging, result.meta.total) == (paging, (meta or {}).get("total"))


@pytest.mark.parametrize(
    ("pages", "requests"),
    [
        ([page("ab"), page("c"), page("")], 3),
        ([page("ab"), page("c"), page("c")], 3),
        ([page("ab", {"total": 3}), page("c", {"total": 3}), page("x")], 2),
    ],
    ids=["empty", "repeat", "total"],
)
def test_a_server_that_does_not_say_is_asked_until_it_shows_the_end(api, wire, pages, requests):
    wire.script(*pages)
    assert read(api.agents.list()) == "abc"
    assert len(wire.requests) == requests


@pytest.mark.parametrize(
    ("later", "requests", "cause"),
    [
        ([page("ab", MORE)], 3, "same one again"),
        ([page("", MORE)], 21, "20 pages with no new item"),
    ],
)
def test_a_promise_without_end_raises(api, wire, later, requests, cause):
    wire.script(page("ab", MORE), *later)
    seen = []
    with pytest.raises(NexusError, match=cause):
        read(api.agents.list(), seen)
    assert (seen, len(wire.requests)) == (["a", "b"], requests)


def test_fewer_empty_pages_are_no_end(api, wire):
    gap = [page("", MORE)] * 19
    wire.script(*gap, page("a", MORE), *gap, page("b", LAST))
    assert read(api.agents.list()) == "ab"


@pytest.mark.parametrize("data", [[], None, {"items": 1}, "text"])
def test_a_page_without_a_list_is_empty_and_false(api, wire, data):
    wire.script(ok(data))
    result = api.agents.list()
    assert (result.data, list(result), bool(result), len(wire.requests)) == ([], [], False, 1)


def test_a_page_has_no_length_or_index(api, wire):
    wire.script(page("ab", MORE))
    result = unwrap(api.agents.list())
    assert result
    for misuse in len, lambda page: page[0]:
        with pytest.raises(TypeError):
            misuse(result)


@pytest.mark.parametrize("end", [None, ""])
def test_only_a_missing_or_empty_cursor_ends_a_cursor_list(api, wire, end):
    pages = [("ab", "x+/=&"), ("", "2026-01-02T03:04:05.123456789Z"), ("c", end)]
    wire.script(*(ok({"tracks": items(ids), "nextCursor": cursor}) for ids, cursor in pages))
    assert read(api.tracks.list(limit=2)) == "abc"
    assert [dict(request.query) for request in wire.requests] == [
        {"limit": "2"},
        *({"limit": "2", "cursor": cursor} for _, cursor in pages[:2]),
    ]


@pytest.mark.parametrize("period", [2, 7])
@pytest.mark.parametrize("key", ["id", "title"])
def test_cursors_that_go_round_in_a_circle_raise(api, wire, period, key):
    def serve(request):
        place = int(dict(request.query).get("cursor", 0))
        return ok({"tracks": [{key: str(place)}], "nextCursor": str((place + 1) % period)})

    wire.script(serve)
    with pytest.raises(NexusError, match="leads back"):
        list(api.tracks.list())


def test_numbered_pages_that_go_round_in_a_circle_raise(api, wire):
    wire.script(lambda request: page("abc"[int(dict(request.query).get("page", 0)) % 3], MORE))
    seen = []
    with pytest.raises(NexusError, match="no new item"):
        read(api.agents.list(), seen)
    assert sorted(seen) == ["a", "b", "c"]


def test_a_cursor_that_leads_to_the_same_page_raises(api, wire):
    wire.script(ok({"tracks": items("a"), "nextCursor": "same"}))
    with pytest.raises(NexusError, match="same one again"):
        read(api.tracks.list())


def test_an_offset_moves_by_the_items_received(api, wire):
    wire.script(*(ok({"items": items(ids), "total": 15}) for ids in ["abc", "d", "e"]))
    assert read(api.skills.list_tasks(offset=10, limit=3)) == "abcde"
    assert [dict(request.query)["offset"] for request in wire.requests] == ["10", "13", "14"]


def test_numbered_pages_may_sit_inside_the_payload(api, wire):
    wire.script(ok({"data": items("a"), "meta": MORE}), ok({"data": items("b"), "meta": LAST}))
    assert read(api.skills.list_collection_documents("c1")) == "ab"
    wire.script(ok({"tickets": items("a")}, MORE), ok({"tickets": items("b")}, LAST))
    tickets = api.tickets.list_across_organizations()
    assert (tickets.meta.paging, read(tickets)) == ("has-more", "ab")
