"""The official SDK's contract check passes on what `LocalNexus` has stored.

`test_local_server.py` calls each method once on a new server, where most lists are empty. Here the
lists have rows, and every response on the way is checked.
"""

import time

import pytest

from interop.differential import official


@pytest.fixture
def call(caller, server):
    def call(name, **arguments):
        options = {"baseUrl": server.url, "apiKey": server.api_key}
        outcome = official.call(caller, options, name, arguments)
        assert [report for report in outcome["reports"] if report["state"] == "mismatch"] == []
        return outcome["result"]

    return call


@pytest.fixture
def chat_id(call, server):
    session = call("chat.createSession", deploymentId=server.deployment_id)
    auth = {"token": session["token"]}
    call("chat.stream", deploymentId=server.deployment_id, auth=auth, body={"content": "Refund?"})
    return session["chatId"]


def test_a_document_is_uploaded_attached_and_found(call, server):
    file = {"$file": "Refunds take five days."}
    document = call("documents.uploadFile", file=file, fileName="faq.md", metadata={"year": 2025})
    while (found := call("documents.get", documentId=document["id"]))["status"] != "READY":
        time.sleep(0.05)
    assert (found["type"], found["metadata"]) == ("TEXT", {"year": "2025"})
    assert call("documents.list")["data"][0]["name"] == "faq.md"

    collection_id = call("skills.createCollection", body={"name": "help"})["id"]
    ours = {"collectionId": collection_id}
    call("skills.attachDocumentsToCollection", **ours, body={"documentIds": [document["id"]]})
    call(
        "agentCollections.attach", agentId=server.agent_id, body={"collectionIds": [collection_id]}
    )
    assert call("agentCollections.list", agentId=server.agent_id)[0]["documentCount"] == 1
    assert call("skills.listCollections")["total"] == 1
    for method, query in (("skills.queryCollection", "refund"), ("skills.searchCollection", "faq")):
        (hit,) = call(method, **ours, body={"query": query})["results"]
        assert hit["documentId"] == document["id"]


def test_a_sheet_has_children(call):
    sheet = call("documents.createGoogleSheet", body={"name": "S", "url": "https://s.example"})
    assert len(call("documents.listChildren", documentId=sheet["folder"]["id"])["data"]) == 2


def test_a_chat_is_read_in_the_inbox_and_taken_over(call, chat_id):
    assert call("conversations.list")["data"][0]["id"] == chat_id
    assert call("conversations.search", params={"query": "refund"})[0]["id"] == chat_id
    ours = {"conversationId": chat_id}
    call("conversations.updateStatuses", **ours, body={"responseHandling": "MANUAL"})
    call("conversations.sendAgentMessage", **ours, body={"content": "Done."})
    messages = call("conversations.getMessages", **ours)["messages"]
    assert [one["senderType"] for one in messages] == ["CUSTOMER", "AI_AGENT", "HUMAN_AGENT"]


def test_a_turn_shows_in_the_cost_reports(call, server, chat_id):
    (trace,) = call("tracing.listTraces")["data"]
    assert (trace["agentId"], trace["conversationId"]) == (server.agent_id, chat_id)
    (entry,) = call("tracing.getCostBreakdown", params={"groupBy": ["agent", "deployment"]})[
        "entries"
    ]
    (point,) = call("tracing.getTimeline")["points"]
    costs = {one["totalCostUsd"] for one in (trace, entry, point, call("tracing.getSummary"))}
    assert len(costs) == 1
    assert costs.pop() > 0
