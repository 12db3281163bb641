"""`documents.wait` on a folder that is `READY` before the documents inside it are."""

import pytest

import nexus
from tests.support.wire import ok

QUICK = {"interval": 0.001, "max_interval": 0.001, "timeout": 60}
SHEET = {"id": "sheet", "name": "Prices", "type": "GOOGLE_SHEET", "isFolder": True}
CHILDREN = "GET /documents/sheet/children"


def page(*statuses, has_more=False, **fields):
    tabs = [{"id": f"tab-{status}", "status": status, **fields} for status in statuses]
    return {"success": True, "data": tabs, "meta": {"hasMore": has_more}}


@pytest.fixture(autouse=True)
def _a_ready_folder(server):
    server.respond("GET /documents/sheet", SHEET | {"status": "READY"})


def listings(server):
    return [request for request in server.requests if request.path.endswith("/children")]


def test_it_waits_for_every_tab_through_a_server_error(client, server):
    server.fail(CHILDREN, 503)
    server.respond(CHILDREN, page("PENDING", "READY"), page("READY", "PROCESSING"), page("READY"))
    assert client.documents.wait("sheet", **QUICK).id == "sheet"
    assert len(listings(server)) == 4


def test_a_tab_that_failed_is_found_on_a_later_page(client, server):
    server.respond(CHILDREN, page("PROCESSING", has_more=True), page("ERROR", name="Europe"))
    with pytest.raises(nexus.NexusJobError, match=r"'Europe'.* folder sheet") as raised:
        client.documents.wait("sheet", **QUICK)
    assert raised.value.last.id == "sheet"
    assert [request.query.get("page") for request in listings(server)] == [None, ["2"]]


def test_a_tab_is_not_missed_when_an_earlier_one_is_deleted_between_pages(api, wire):
    tabs = [{"id": f"t{n}", "status": "ERROR" if n == 100 else "READY"} for n in range(150)]

    def serve(request):
        if not request.path.endswith("/children"):
            return ok(SHEET | {"status": "READY"})
        query = {"page": 1} | {name: int(value) for name, value in request.query}
        left = tabs[1:] if len(wire.requests) > 2 else tabs
        start = (query["page"] - 1) * query["limit"]
        return ok(left[start : start + query["limit"]], query | {"total": len(left)})

    wire.script(serve)
    with pytest.raises(nexus.NexusJobError, match="Document t100"):
        api.documents.wait("sheet", **QUICK)


def test_it_waits_for_a_folder_inside_the_folder(client, server):
    server.respond(CHILDREN, page("READY", id="inner", isFolder=True))
    server.respond("GET /documents/inner/children", page("PENDING"), page("READY"))
    client.documents.wait("sheet", **QUICK)
    assert [request.path.split("/")[-2] for request in listings(server)] == ["sheet", "inner"] * 2


def test_a_list_with_no_paging_facts_ends(client, server):
    server.respond(CHILDREN, {"success": True, "data": page("READY")["data"]})
    client.documents.wait("sheet", **QUICK)
    assert len(listings(server)) == 2


def test_a_timeout_says_that_the_folder_itself_was_ready(client, server, skip_ahead):
    server.respond(CHILDREN, page("PROCESSING"))
    with pytest.raises(nexus.NexusTimeoutError, match="READY, but not all of its parts"):
        client.documents.wait("sheet", timeout=100, on_poll=skip_ahead(100))


def test_a_website_is_judged_by_its_counts_alone(client, server):
    website = SHEET | {"status": "READY", "type": "WEBSITE_FOLDER", "totalChildren": 900}
    server.respond("GET /documents/sheet", website)
    client.documents.wait("sheet", **QUICK)
    assert listings(server) == []


def test_a_new_sheet_on_the_local_server_has_ready_tabs_after_the_wait(client):
    url = "https://docs.google.com/spreadsheets/d/prices"
    folder = client.documents.create_google_sheet(name="Prices", url=url).folder
    client.documents.wait(folder.id, interval=0.01, timeout=60)
    assert {tab.status for tab in client.documents.list_children(folder.id)} == {"READY"}
