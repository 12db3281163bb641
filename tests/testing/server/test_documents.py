"""Documents, their processing and their folders."""

import json

import pytest

from nexus import NexusJobError

SHEET = {"name": "Prices", "url": "https://sheets.example/1"}


@pytest.mark.parametrize("processing_time", [0.1])
def test_a_document_passes_each_status_in_order(api, eventually):
    created = api("POST /documents/text", {"name": "FAQ", "content": "Open at nine."})
    seen = [created["status"]]
    path = f"/documents/{created['id']}"
    eventually(lambda: seen.append(api(f"GET {path}")["status"]) or seen[-1] == "READY")
    assert seen[0] == "PENDING"
    assert seen == sorted(seen, key=["PENDING", "PROCESSING", "READY"].index)
    assert api(f"GET {path}")["processingProgress"] == 0


@pytest.mark.parametrize("processing_time", [3600])
def test_reprocessing_starts_at_once_and_a_folder_is_refused(api, upload):
    document = upload("a.txt")
    assert api(f"GET /documents/{document}")["status"] == "PENDING"
    first, second = (api(f"POST /documents/{document}/reprocess") for _ in range(2))
    assert first["message"] != second["message"]
    assert api(f"GET /documents/{document}")["status"] == "PROCESSING"
    folder = api("POST /documents/folder", {"name": "F"})["id"]
    assert api.refused(f"POST /documents/{folder}/reprocess")[0] == 400


def test_a_test_can_make_documents_fail(client, server):
    def processed(name):
        created = client.documents.upload_file(file=b"text", file_name=name)
        assert created.status == "PENDING"
        return client.documents.wait(created.id, interval=0.01)

    server.fail_document("always.md")
    server.fail_document("once.md", times=1)
    for name in ("always.md", "always.md", "once.md"):
        with pytest.raises(NexusJobError, match=f"told to fail {name}"):
            processed(name)
    assert [processed(name).status for name in ("once.md", "not-always.md")] == ["READY"] * 2


def test_lists_show_no_metadata_and_search_only_names(api, upload):
    upload("Refunds.md", "hours", description="hours", metadata='{"topic": "hours"}')
    hours = upload("Opening-HOURS.pdf")
    (found,) = api("GET /documents?search=hours")
    assert (found["id"], found["type"]) == (hours, "PDF")
    assert not found.keys() & {"metadata", "description"}
    assert [one["name"] for one in api("GET /documents?type=TEXT")] == ["Refunds.md"]


def test_metadata_becomes_strings_and_an_update_replaces_it(api, upload):
    sent = {"count": 3, "whole": 1.0, "part": 0.5, "live": True, "in": [1, "v1.0", False]}
    path = f"/documents/{upload('a.txt', metadata=json.dumps(sent))}"
    stored = {
        "count": "3",
        "whole": "1",
        "part": "0.5",
        "live": "true",
        "in": ["1", "v1.0", "false"],
    }
    assert api(f"GET {path}")["metadata"] == stored
    assert api(f"PATCH {path}", {"name": "b.txt"})["metadata"] == stored
    assert api(f"PATCH {path}", {"metadata": {"new": 1}})["metadata"] == {"new": "1"}


@pytest.mark.parametrize("metadata", ["{", "[]", '{"a": {"b": 1}}', '{"a": null}'])
def test_metadata_of_another_shape_is_refused(api, metadata):
    files = {"file": ("a.txt", "text")}
    status, message = api.refused("POST /documents/file", files=files, data={"metadata": metadata})
    assert (status, message.startswith("form.metadata")) == (400, True)
    assert api("GET /documents") == []


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_front_matter_is_merged_under_the_given_metadata(api, upload, start, newline):
    lines = ["---", 'title: "A: b"', "lang: fr", "tags: [x, y]", "teams:", "  - z", "---", "Text"]
    content = (start + newline.join(lines)).encode()
    markdown, other = (
        upload(name, content, metadata='{"lang": "en"}') for name in ("a.md", "a.csv")
    )
    merged = {"title": "A: b", "lang": "en", "tags": ["x", "y"], "teams": ["z"]}
    assert api(f"GET /documents/{markdown}")["metadata"] == merged
    assert api(f"GET /documents/{other}")["metadata"] == {"lang": "en"}


@pytest.mark.parametrize("processing_time", [3600])
def test_a_sheet_is_a_folder_that_is_ready_before_its_tabs(api):
    sheet = api("POST /documents/google-sheet", SHEET)
    path = f"/documents/{sheet['folder']['id']}"
    folder, tabs = api(f"GET {path}"), api(f"GET {path}/children")
    assert (folder["isFolder"], folder["status"], folder["pendingChildren"]) == (True, "READY", 2)
    assert [(tab["id"], tab["status"]) for tab in tabs] == [
        (tab["id"], "PENDING") for tab in sheet["sheets"]
    ]


def test_waiting_for_a_sheet_or_an_import_ends(client):
    folder = client.documents.create_google_sheet(**SHEET).folder
    imported = client.cloud_imports.import_notion(connection_id="c", item_ids=["page"])
    for document in (folder, *imported.documents):
        assert client.documents.wait(document.id, interval=0.01).status == "READY"


def test_a_sitemap_has_only_the_listed_pages(api):
    def page_names(**body):
        folder = api("POST /documents/website", {"url": "https://shop.example/help"} | body)
        return [page["name"] for page in api(f"GET /documents/{folder['id']}/children")]

    urls = ["https://shop.example/", "https://shop.example/guides/setup?x=1"]
    assert page_names(mode="sitemap") == []
    assert page_names(mode="sitemap", config={"urls": urls}) == ["", "setup"]
    assert page_names(mode="crawl") == ["help"]


def test_deleting_a_folder_deletes_all_below_it_and_only_once(api, upload):
    kept = upload("kept.txt")
    outer = api("POST /documents/folder", {"name": "Outer"})["id"]
    inner = api("POST /documents/folder", {"name": "Inner", "parentId": outer})["id"]
    imported = {"connectionId": "c", "itemIds": ["a", "b"], "parentId": inner}
    first, _ = api("POST /documents/imports/notion/import", imported)["documents"]
    api(f"DELETE /documents/{first['id']}")
    assert [one["name"] for one in api(f"GET /documents/{inner}/children")] == ["b"]
    assert api(f"DELETE /documents/{outer}") == {"id": outer, "deleted": True}
    assert [one["id"] for one in api("GET /documents")] == [kept]
    assert api.refused(f"DELETE /documents/{outer}")[0] == 404
    assert api.refused(f"GET /documents/{inner}")[0] == 404
    assert api.refused("POST /documents/folder", {"name": "F", "parentId": kept})[0] == 404


def test_only_an_uploaded_file_can_be_downloaded(api, upload):
    text = api("POST /documents/text", {"name": "FAQ", "content": "Text"})["id"]
    assert api.refused(f"GET /documents/{text}/download")[0] == 404
    found = api(f"GET /documents/{upload('a b.csv')}/preview")
    assert (found["fileName"], found["mimeType"]) == ("a b.csv", "text/csv")
