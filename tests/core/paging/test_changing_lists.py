"""When a list changes under an iteration, each item that stayed comes exactly once."""

import itertools
import random

import pytest

from nexus import NexusError
from nexus._core.paging.walk import ids_of
from tests.support.spec import METHODS, resolve
from tests.support.wire import ok


class Shelf:
    """A list on the server, in numbered pages or at offsets, that a test changes as it likes."""

    def __init__(self, api, wire, style):
        self.api, self.wire, self.style = api, wire, style
        self.gives_total, self.ignores_place = True, False
        self.before_each_page = lambda: None
        self._numbers = itertools.count()

    def fill(self, count):
        self.ids = self.new(count)
        self.wire.script(self._serve)
        return list(self.ids)

    def new(self, count):
        return [f"i{next(self._numbers)}" for _ in range(count)]

    def move_to_front(self, id):
        self.ids.remove(id)
        self.ids.insert(0, id)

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
        items = [{"id": id} for id in self.ids[0 if self.ignores_place else start :][:limit]]
        counted = {"total": total} if self.gives_total else {}
        if self.style == "offset":
            return ok({"items": items, **counted})
        return ok(items, {**counted, "page": query["page"], "hasMore": start + limit < total})


@pytest.fixture(params=["page", "offset"])
def shelf(request, api, wire):
    return Shelf(api, wire, request.param)


def each(ids, action):
    """Run a loop with `action` as its body, and return the ids that it met."""
    return [(id, action(id))[0] for id in ids]


def test_an_unchanged_list_costs_one_request_a_page(shelf, wire):
    ids = shelf.fill(100)
    assert (list(shelf.read(20)), len(wire.requests)) == (ids, 5)


@pytest.mark.parametrize("count", [21, 100])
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


@pytest.mark.parametrize("gone", ["i0", "i29"], ids=["passed over", "unread"])
def test_a_later_page_that_cannot_be_found_again_raises(shelf, gone):
    """The two cases get the same responses. To go on would skip an item, or delete a kept one."""

    def delete(id):
        shelf.ids = [other for other in shelf.ids if other not in (id, gone)]

    shelf.fill(30)
    with pytest.raises(NexusError, match="cannot be found again"):
        each(shelf.read(5, skip_pages=2), delete)


def test_a_delete_loop_keeps_its_place_by_the_items_that_it_passed_over(shelf):
    def delete(id):
        shelf.ids.remove(id)
        if id == "i70":
            shelf.ids.remove("i0")

    ids = shelf.fill(120)
    assert each(shelf.read(20, skip_pages=2), delete) == ids[40:]


@pytest.mark.parametrize("copies", [1, 3])
def test_a_loop_that_copies_its_items_gets_no_copies(shelf, api, copies):
    def add(_):
        for _ in range(copies):
            shelf.ids[:0] = shelf.new(1)
            api.request("POST", "/copy")

    ids = shelf.fill(12)
    assert each(shelf.read(5), add) == ids


def test_a_loop_that_adds_items_ends_while_others_change_the_list(shelf):
    def add(id):
        shelf.ids[:0] = shelf.new(2)
        if id == "i30":
            shelf.move_to_front("i90")
            shelf.ids.remove("i80")

    ids = shelf.fill(100)
    met = each(shelf.read(20), add)
    assert sorted(id for id in met if id in ids) == sorted(set(ids) - {"i80"})


def test_a_move_is_found_though_an_insert_makes_it_look_like_an_arrival(shelf):
    def change(id):
        if id == "i30":
            shelf.ids[70:70] = shelf.new(1)
            shelf.move_to_front("i90")

    ids = shelf.fill(100)
    assert sorted(id for id in each(shelf.read(20), change) if id in ids) == sorted(ids)


def test_items_that_move_to_the_end_as_they_are_updated_hide_no_others(shelf):
    ids = shelf.fill(50)
    met = each(shelf.read(5), lambda id: shelf.ids.append(shelf.ids.pop(shelf.ids.index(id))))
    assert sorted(met) == sorted(ids)


@pytest.mark.parametrize("gives_total", [True, False])
def test_an_item_that_moves_to_the_front_is_found(shelf, gives_total):
    ids, shelf.gives_total = shelf.fill(20), gives_total
    met = each(shelf.read(5), lambda id: id == "i6" and shelf.ids.insert(0, shelf.ids.pop()))
    assert met == ids


def test_an_item_that_moved_is_found_behind_all_those_that_the_loop_moved(shelf):
    def update(id):
        for moved in [id, "i199"] if id == "i3" else [id]:
            shelf.move_to_front(moved)
        if id == "i50":
            shelf.ids.remove(id)

    ids = shelf.fill(200)
    assert sorted(each(shelf.read(20), update)) == sorted(ids)


def test_an_item_that_moves_to_the_middle_is_found(shelf):
    ids = shelf.fill(200)
    met = each(shelf.read(20), lambda id: id == "i150" and shelf.ids.insert(99, shelf.ids.pop()))
    assert met == ids


def test_traces_that_arrive_and_expire_are_read_to_the_end(shelf, wire):
    def change():
        if len(wire.requests) % 2 == 0:
            shelf.ids[:0] = shelf.new(1)
        if len(wire.requests) == 9:
            shelf.ids.pop()

    ids, shelf.before_each_page = shelf.fill(400), change
    met = list(shelf.read(20))
    assert [id for id in met if id in ids] == ids[:-1]
    assert len(wire.requests) <= 32


@pytest.mark.parametrize(("place", "most"), [(0, 70), (100, 90)], ids=["front", "end"])
def test_an_import_of_many_items_is_no_error(shelf, wire, place, most):
    def add(id):
        if id == "i30":
            shelf.ids[place:place] = shelf.new(1000)

    ids = shelf.fill(100)
    assert each(shelf.read(20), add)[:100] == ids
    assert len(wire.requests) <= most


@pytest.mark.parametrize("gone", [slice(100), slice(70, 130), slice(110, 190)])
def test_a_purge_of_many_items_is_no_error(shelf, gone):
    shelf.fill(200)
    met = each(shelf.read(20), lambda id: id == "i99" and shelf.ids.__delitem__(gone))
    assert [id for id in met if id in shelf.ids] == shelf.ids


@pytest.mark.parametrize("place", [0, 10**6], ids=["front", "end"])
def test_a_list_that_grows_as_fast_as_it_is_read_raises_soon(shelf, wire, place):
    def grow():
        shelf.ids[place:place] = shelf.new(20)

    shelf.fill(100)
    shelf.before_each_page = grow
    with pytest.raises(NexusError, match=r"grows as fast|no new item"):
        list(shelf.read(20))
    assert len(wire.requests) <= 70


def test_a_server_that_ignores_the_place_raises(shelf, wire):
    ids, shelf.ignores_place = shelf.fill(40), True
    with pytest.raises(NexusError, match="same one again"):
        each(shelf.read(20), ids.remove)
    assert len(wire.requests) <= 4


def test_a_total_that_is_too_high_costs_no_request(api, wire):
    wire.script(*(ok([{"id": id}], {"total": 9, "hasMore": id == "a"}) for id in "ab"))
    assert ([agent.id for agent in api.agents.list()], len(wire.requests)) == (["a", "b"], 2)


def test_rows_without_ids_are_read_page_by_page(api, wire):
    pages = [("a", 3, True), ("b", 4, True), ("c", 4, False)]
    wire.script(*(ok([{"role": r}], {"total": t, "hasMore": more}) for r, t, more in pages))
    assert [agent.role for agent in api.agents.list()] == ["a", "b", "c"]


def test_every_paged_item_has_a_known_id():
    for method in (method for method in METHODS if method.paging):
        items = resolve(method.payload)
        if "items" in method.paging:
            items = resolve(items["properties"][method.paging["items"]])
        required = resolve(items["items"])["required"]
        assert ids_of([dict.fromkeys(required, "x")]) == ["x"], method


def change_at_random(shelf, rng, kinds):
    """A few items arrive at the front, are inserted anywhere, leave, or move to the front."""
    most = 1 if kinds == ["insert", "leave"] else 3  # together, those two can leave no sign
    for kind in rng.choices(kinds, k=rng.randint(0, most)):
        if kind in ("arrive", "insert"):
            shelf.ids.insert(rng.randint(0, len(shelf.ids)) * (kind == "insert"), *shelf.new(1))
        elif shelf.ids:
            (shelf.ids.remove if kind == "leave" else shelf.move_to_front)(rng.choice(shelf.ids))


@pytest.mark.parametrize("kinds", ["arrive leave move", "insert move", "insert leave"])
def test_under_random_changes_each_item_that_stayed_comes_once(shelf, wire, flavour, kinds):
    for seed in range(12):
        rng = random.Random(f"{seed} {flavour} {shelf.style}")
        count, limit = rng.choice([(rng.randint(0, 60), rng.randint(1, 9)), (300, 20)])
        ids = shelf.fill(count)
        shelf.before_each_page = lambda rng=rng: change_at_random(shelf, rng, kinds.split())
        met = list(shelf.read(limit))
        assert set(ids) & set(shelf.ids) <= set(met), seed
        assert len(met) == len(set(met)), seed
        factor = 3 if kinds == "insert move" else 2  # a moved item could be among the inserted ones
        assert len(wire.requests) <= factor * count / limit + 8, seed
