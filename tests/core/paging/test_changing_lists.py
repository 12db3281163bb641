"""When a list changes under an iteration, each item that stayed comes once, or it raises."""

import itertools
import random
from collections import Counter

import pytest

from nexus import NexusError
from nexus._core.paging import seen
from tests.support.spec import METHODS, resolve
from tests.support.wire import ok


class Shelf:
    """A list on the server, in numbered pages or at offsets, that a test changes as it likes."""

    def __init__(self, api, wire, style):
        self.api, self.wire, self.style = api, wire, style
        self.gives_total = True
        self.before_each_page = lambda: None
        self._numbers = itertools.count()

    def fill(self, count):
        self.ids = self.new(count)
        self.wire.script(self._serve)
        return list(self.ids)

    def new(self, count):
        return [f"i{next(self._numbers)}" for _ in range(count)]

    def read(self, limit, *, skip_pages=0):
        if self.style == "page":
            page = self.api.agents.list(limit=limit, page=skip_pages + 1)
        else:
            page = self.api.skills.list_tasks(limit=limit, offset=skip_pages * limit)
        return (item.id for item in page)

    def _serve(self, request):
        if request.method != "GET":
            return ok({})
        self.before_each_page()
        query = {name: int(value) for name, value in request.query}
        limit, total = query["limit"], len(self.ids)
        start = query["offset"] if self.style == "offset" else (query["page"] - 1) * limit
        items = [{"id": id} for id in self.ids[start : start + limit]]
        counted = {"total": total} if self.gives_total else {}
        if self.style == "offset":
            return ok({"items": items, **counted})
        return ok(items, {**counted, "page": query["page"], "hasMore": start + limit < total})


@pytest.fixture(params=["page", "offset"])
def shelf(request, api, wire):
    return Shelf(api, wire, request.param)


@pytest.fixture
def short_memory(monkeypatch):
    monkeypatch.setattr(seen, "MAX_IDS", 16)


def each(ids, action):
    """Run a loop with `action` as its body, and return the ids that it met."""
    return [(id, action(id))[0] for id in ids]


def test_an_unchanged_list_costs_one_request_a_page(shelf, wire):
    ids = shelf.fill(100)
    assert (list(shelf.read(20)), len(wire.requests)) == (ids, 5)


@pytest.mark.parametrize("count", [20, 21, 40, 100])
@pytest.mark.parametrize("share", [1, 2, 7])
def test_a_loop_may_remove_its_items(shelf, wire, count, share):
    ids = shelf.fill(count)
    doomed = ids[::share]
    assert each(shelf.read(20), lambda id: id in doomed and shelf.ids.remove(id)) == ids
    assert len(wire.requests) <= 6 * count // 20


@pytest.mark.parametrize("change", ["remove", "remove some", "add"])
def test_a_loop_may_change_a_list_that_has_no_total(shelf, api, change):
    def write(id):
        if change == "add":
            shelf.ids[:0] = shelf.new(1)
        elif change == "remove" or id in ids[::3]:
            shelf.ids.remove(id)
        api.request("POST", "/change")

    ids, shelf.gives_total = shelf.fill(22), False
    assert each(shelf.read(5), write) == ids


def test_the_delete_loop_empties_the_local_server(client):
    for number in range(25):
        client.agents.create(first_name=f"A{number}", last_name="B", role="C")
    for agent in client.agents.list(limit=4):
        client.agents.delete(agent.id)
    assert not client.agents.list()


def test_a_loop_may_remove_all_but_the_first_pages(shelf):
    ids = shelf.fill(30)
    assert each(shelf.read(5, skip_pages=2), shelf.ids.remove) == ids[10:]


def test_pages_that_were_passed_over_stay_out_when_the_list_shrinks(shelf):
    ids = shelf.fill(30)
    assert (
        each(shelf.read(5, skip_pages=2), lambda id: id == "i10" and shelf.ids.pop(0)) == ids[10:]
    )


@pytest.mark.parametrize("copies", [1, 3])
def test_a_loop_that_adds_to_the_front_ends(shelf, copies):
    ids = shelf.fill(30)

    def add(_):
        shelf.ids[:0] = shelf.new(copies)

    assert each(shelf.read(5), add) == ids


def test_items_that_move_to_the_end_as_they_are_updated_hide_no_others(shelf):
    ids = shelf.fill(50)
    met = each(shelf.read(5), lambda id: shelf.ids.append(shelf.ids.pop(shelf.ids.index(id))))
    assert sorted(met) == sorted(ids)


def test_an_item_that_moves_to_the_front_is_found(shelf):
    ids = shelf.fill(20)
    met = each(shelf.read(5), lambda id: id == "i6" and shelf.ids.insert(0, shelf.ids.pop()))
    assert met == ids


@pytest.mark.parametrize("kept", [0, 1, 30])
def test_a_loop_may_remove_more_items_than_are_remembered(shelf, short_memory, kept):
    ids = shelf.fill(80)
    assert each(shelf.read(4), lambda id: id in ids[kept:] and shelf.ids.remove(id)) == ids


def test_losing_every_remembered_item_raises(shelf, short_memory):
    ids, met = shelf.fill(80), []

    def cut(id):
        met.append(id)
        if id == "i39":
            del shelf.ids[20:40]

    with pytest.raises(NexusError, match="changed so much"):
        each(shelf.read(4), cut)
    assert met == ids[:40]


def test_no_more_than_ten_thousand_ids_are_kept():
    ids = seen.SeenIds()
    ids.add(list(range(10_001)))
    assert (0 in ids, 1 in ids, ids.is_complete) == (False, True, False)


def test_items_without_ids_raise_when_the_list_changes(api, wire):
    pages = [([{"role": "a"}], 3), ([{"role": "c"}], 2), ([{"role": "b"}], 2)]
    wire.script(*(ok(items, {"total": total, "hasMore": True}) for items, total in pages))
    with pytest.raises(NexusError, match="changed so much"):
        list(api.agents.list())


def test_every_paged_item_has_a_known_id():
    for method in (method for method in METHODS if method.paging):
        items = resolve(method.payload)
        if "items" in method.paging:
            items = resolve(items["properties"][method.paging["items"]])
        required = resolve(items["items"])["required"]
        assert seen.ids_of([dict.fromkeys(required, "x")]) == ["x"], method


def change_at_random(shelf, rng):
    """Add and remove anywhere, but never as many of each: an equal total hides a change."""
    if rng.random() < 0.4:
        added, removed = rng.sample([0, 0, 1, 2, 3, 9], 2)
        if removed <= len(shelf.ids) and added != removed:
            for id in rng.sample(shelf.ids, removed):
                shelf.ids.remove(id)
            for id in shelf.new(added):
                shelf.ids.insert(rng.choice([0, rng.randint(0, len(shelf.ids))]), id)


@pytest.mark.parametrize("memory", [10_000, 24])
def test_under_random_changes_each_item_that_stayed_comes_once(shelf, monkeypatch, memory):
    monkeypatch.setattr(seen, "MAX_IDS", memory)
    runs, finished = 30, 0
    for seed in range(runs):
        rng, met = random.Random(seed), []
        ids = shelf.fill(rng.randint(0, 50))
        shelf.before_each_page = lambda rng=rng: change_at_random(shelf, rng)
        try:
            each(shelf.read(rng.randint(2, 6)), met.append)
        except NexusError:
            pass
        else:
            finished += 1
            assert set(ids) & set(shelf.ids) <= set(met), seed
        assert [id for id, count in Counter(met).items() if count > 1] == [], seed
    assert finished >= runs * (0.9 if memory > 24 else 0.4)
