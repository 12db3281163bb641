"""Collections, what a query finds in them, and how agents get them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nexus.testing._server import retrieval


@pytest.fixture
def collection(api):
    return f"/skills/collections/{api('POST /skills/collections', {'name': 'help'})['id']}"


@pytest.fixture
def attach(api, collection):
    return lambda *ids: api(f"POST {collection}/documents", {"documentIds": ids})


@pytest.fixture
def linked(api, collection):
    return lambda: [one["id"] for one in api(f"GET {collection}/documents")["data"]]


@pytest.fixture
def hits(api, collection, eventually):
    def hits(query, route="query", **options):
        eventually(lambda: api(f"GET {collection}/statistics")["pendingCount"] == 0)
        results = api(f"POST {collection}/{route}", {"query": query} | options)["results"]
        return [result["documentId"] for result in results]

    return hits


def test_a_user_uploads_a_document_attaches_it_and_finds_it(client, server):
    text = "# Returns\n\nRefunds take five working days."
    document = client.documents.upload_file(file=text.encode(), file_name="returns.md")
    client.documents.wait(document.id, interval=0.01)
    collection = client.skills.create_collection(name="shop-help")
    client.skills.attach_documents_to_collection(collection.id, document_ids=[document.id])
    client.agent_collections.attach(server.agent_id, collection_ids=[collection.id])

    (hit,) = client.skills.query_collection(collection.id, query="How long is a refund?").results
    assert (hit.document_id, hit.content) == (document.id, text)
    assert client.agent_collections.list(server.agent_id)[0].document_count == 1


def test_a_name_is_taken_until_its_collection_is_deleted(api, collection):
    assert api.refused("POST /skills/collections", {"name": "help"})[0] == 409
    api(f"DELETE {collection}")
    assert api.refused(f"DELETE {collection}")[0] == 404
    assert api("POST /skills/collections", {"name": "help"})["k"] == 10


def test_documents_are_attached_all_or_none(api, collection, upload, attach, linked):
    one = upload("a.txt")
    refused = api.refused(f"POST {collection}/documents", {"documentIds": [one, "gone"]})
    assert (refused, linked()) == ((404, "Document 'gone' not found"), [])
    attach(one, one)
    attach(one)
    assert linked() == [one]


def test_a_folder_is_attached_as_the_documents_that_it_has_now(api, attach, linked):
    def add_to(folder):
        body = {"connectionId": "c", "itemIds": ["page"], "parentId": folder}
        return api("POST /documents/imports/notion/import", body)["documents"][0]["id"]

    outer = api("POST /documents/folder", {"name": "Outer"})["id"]
    nested = add_to(api("POST /documents/folder", {"name": "Inner", "parentId": outer})["id"])
    attach(outer)
    add_to(outer)
    assert linked() == [nested]


def test_a_collection_holds_only_links(api, collection, upload, attach, linked):
    deleted, removed, kept = (upload(f"{number}.txt") for number in range(3))
    attach(deleted, removed, kept)
    api(f"DELETE /documents/{deleted}")
    for _ in range(2):
        assert api(f"DELETE {collection}/documents/{removed}")["removed"] is True
    assert linked() == [kept]
    listed = api(f"GET /documents?collectionId={collection.rpartition('/')[2]}")
    assert [one["id"] for one in listed] == [kept]
    api(f"DELETE {collection}")
    assert [one["id"] for one in api("GET /documents")] == [removed, kept]


def test_search_matches_names_and_query_matches_content(upload, attach, hits):
    named, about = upload("Refunds.txt", "Open at nine."), upload("b.txt", "We refund in a week.")
    upload("refunds-unattached.txt", "Refunds")
    attach(named, about)
    assert hits("REFUND", "search") == [named]
    assert hits("refunds") == [about]
    assert hits("zebra") == []


def test_the_best_hit_comes_first_and_k_limits_them(api, collection, upload, attach, hits):
    texts = ["The shop is open.", "The shop is closed.", "Shipping is free.", "配送は無料です"]
    *_, shipping, japanese = ids = [upload("a.txt", text) for text in texts]
    attach(*ids)
    assert hits("Is the shipping quick?", limit=1) == [shipping]
    assert hits("無料") == [japanese]
    assert api(f"PATCH {collection}", {"k": 2, "name": "other"})["documentCount"] == 0
    assert len(hits("is")) == 2
    assert api(f"GET {collection}")["name"] == "help"
    assert api.refused(f"PATCH {collection}", {"k": 0})[0] == 400


@pytest.mark.parametrize("processing_time", [3600])
def test_a_document_is_not_found_before_it_is_ready(api, collection, upload, attach):
    attach(upload("a.txt", "refund"))
    assert api(f"POST {collection}/query", {"query": "refund"}) == {"results": []}


def test_a_failed_document_is_never_found(server, upload, attach, hits):
    server.fail_document("bad.txt")
    attach(upload("bad.txt", "refund"))
    assert hits("refund") == []


def test_a_filter_sees_new_metadata_only_after_reprocessing(api, upload, attach, hits):
    document = upload("a.txt", "refund", metadata='{"lang": "en", "teams": ["a"]}')
    attach(document)
    assert hits("refund", metadataFilter={"teams": "a"}) == []
    api(f"PATCH /documents/{document}", {"metadata": {"lang": "fr"}})
    assert hits("refund", metadataFilter={"lang": "fr"}) == []
    assert hits("refund", metadataFilter={"lang": ["de", "en"]}) == [document]
    api(f"POST /documents/{document}/reprocess")
    assert hits("refund", metadataFilter={"lang": "fr"}) == [document]


def test_an_agent_has_two_separate_lists_of_collections(api, server, collection):
    agent, own = f"/agents/{server.agent_id}", collection.rpartition("/")[2]
    other = api("POST /skills/collections", {"name": "faq", "displayName": "FAQ"})["id"]
    assert api.refused(f"POST {agent}/collections", {"collectionIds": [other, "gone"]})[0] == 404
    assert api.refused(f"POST {agent}/tools/attach-collection", {"collectionId": "gone"})[0] == 404
    assert api(f"POST {agent}/collections", {"collectionIds": [own, own]})["count"] == 1
    tool = api(f"POST {agent}/tools/attach-collection", {"collectionId": other})
    assert (tool["label"], tool["config"]) == ("FAQ", {"collectionId": other})
    assert api(f"GET {agent}/tools") == [tool]
    assert [one["id"] for one in api(f"GET {agent}/collections")] == [own]


def test_a_copy_of_an_agent_shares_its_collections(api, server, collection):
    agent, body = f"/agents/{server.agent_id}", {"collectionIds": [collection.rpartition("/")[2]]}
    api(f"POST {agent}/collections", body)
    copy = f"/agents/{api(f'POST {agent}/duplicate')['id']}"
    api(f"DELETE {agent}/collections", body)
    assert (len(api(f"GET {agent}/collections")), len(api(f"GET {copy}/collections"))) == (0, 1)
    api(f"DELETE {collection}")
    assert api(f"GET {copy}/collections") == []


@given(st.lists(st.sampled_from(["word ", "\n", "\n\n", " " * 600, "x" * 700, "é"])).map("".join))
def test_passages_are_short_and_lose_no_text(text):
    passages = [passage.text for passage in retrieval.split(text)]
    assert all(0 < len(passage) <= 1000 for passage in passages)
    assert "".join("".join(passages).split()) == "".join(text.split())
