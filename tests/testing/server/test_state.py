"""What the server remembers about agents, versions, folders and deployments."""

import pytest


@pytest.fixture
def hire(api):
    def hire(**fields):
        body = {"firstName": "Ada", "lastName": "Byron", "role": "Support"} | fields
        return f"/agents/{api('POST /agents', body)['id']}"

    return hire


def text_of(prompt):
    """What a prompt says, without its two lines of markup."""
    if prompt is None:
        return None
    section, tab, text = prompt.split("\n", 2)
    assert section.startswith("::: section: name=")
    assert tab == "::: tab: NEXUS :::"
    return text


def history(api, agent):
    """Each version's type, prompt and whether it is live, oldest first."""
    details = [api(f"GET {agent}/versions/{one['id']}") for one in api(f"GET {agent}/versions")]
    return [(one["type"], text_of(one["prompt"]), one["isProduction"]) for one in reversed(details)]


def test_agents_are_paged_and_filtered(api, hire):
    for number in range(5):
        hire(lastName=f"No{number}")
    last = api.send("GET /agents?search=SUPP&limit=2&page=3").json()
    assert [agent["lastName"] for agent in last["data"]] == ["No4"]
    assert last["meta"] == {"total": 5, "page": 3, "limit": 2, "totalPages": 3, "hasMore": False}
    assert "prompt" not in last["data"][0]
    assert api.send("GET /agents?limit=2").json()["meta"]["hasMore"] is True
    assert len(api("GET /agents?search=ada+no3")) == 1
    assert api("GET /agents?status=DRAFT") == []


def test_a_body_cannot_set_what_the_server_owns(api, hire):
    agent = hire()
    before = api(f"GET {agent}")
    after = api(f"PATCH {agent}", {"id": "x", "createdAt": "x", "status": "x", "unknown": 1})
    assert after == before | {"updatedAt": after["updatedAt"]}


@pytest.mark.parametrize(
    "fault", [{"firstName": ""}, {"lastName": ""}, {"role": ""}, {"tone": "x"}]
)
def test_an_empty_name_or_a_removed_field_is_refused(api, server, fault):
    agent = f"/agents/{server.agent_id}"
    before = api(f"GET {agent}")
    assert (
        api.refused("POST /agents", {"firstName": "A", "lastName": "B", "role": "C"} | fault)[0]
        == 400
    )
    assert api.refused(f"PATCH {agent}", {"bio": "B"} | fault)[0] == 400
    assert (api(f"GET {agent}"), len(api("GET /agents"))) == (before, 1)


def test_one_model_field_merges_and_a_config_replaces(api, hire):
    agent = hire()
    assert api(f"GET {agent}")["model"] == "DEFAULT"
    config = {"modelName": "one", "modelProvider": "ANTHROPIC"}
    api(f"PATCH {agent}", {"modelConfig": config | {"temperature": 0.5}})
    merged = api(f"PATCH {agent}", {"modelName": "two"})
    assert merged["modelConfig"] == config | {"modelName": "two", "temperature": 0.5}
    replaced = api(f"PATCH {agent}", {"modelConfig": config})
    assert (replaced["modelConfig"], replaced["modelName"]) == (config, "one")


def test_a_prompt_that_was_read_back_is_not_wrapped_again(api, hire):
    agent = hire(prompt="one")
    stored = api(f"GET {agent}")["prompt"]
    assert api(f"PATCH {agent}", {"prompt": stored})["prompt"] == stored


def test_a_checkpoint_keeps_the_old_draft_and_a_restore_does_not(api, hire):
    agent = hire()
    first = api(f"POST {agent}/versions", {"prompt": "one"})["id"]
    api(f"POST {agent}/versions", {"prompt": "two"})
    assert text_of(api(f"POST {agent}/versions/{first}/restore")["prompt"]) == "one"
    assert history(api, agent) == [
        ("CHECKPOINT", "one", True),
        ("AUTO", "one", False),
        ("CHECKPOINT", "two", False),
    ]
    assert api.refused(f"DELETE {agent}/versions/{first}")[0] == 409


def test_writing_the_prompt_keeps_the_old_draft_and_publishes(api, hire):
    agent = hire(prompt="one")
    api(f"PATCH {agent}", {"prompt": "two"})
    api(f"PATCH {agent}", {"prompt": "three", "autoPublish": False})
    assert text_of(api(f"GET {agent}")["prompt"]) == "three"
    assert history(api, agent) == [
        ("CHECKPOINT", "one", False),
        ("AUTO", "one", False),
        ("CHECKPOINT", "two", True),
        ("AUTO", "two", False),
        ("CHECKPOINT", "three", False),
    ]
    assert len(api(f"GET {agent}/versions?type=AUTO")) == 2


def test_a_checkpoint_publishes_when_nothing_is_live_or_when_told_to(api, hire):
    agent = hire()
    bodies = [{"autoPublish": False}, {}, {}, {"autoPublish": True}]
    live = [api(f"POST {agent}/versions", body)["isProduction"] for body in bodies]
    assert live == [False, True, False, True]
    assert [is_live for *_, is_live in history(api, agent)] == [False, False, False, True]


def test_a_copy_is_independent_of_its_original(api, hire):
    agent = hire(prompt="one")
    tool = api(f"POST {agent}/tools", {"label": "Search", "type": "PLUGIN", "agentInputSchema": {}})
    copy = f"/agents/{api(f'POST {agent}/duplicate')['id']}"
    assert api.refused(f"GET {copy}/tools/{tool['id']}")[0] == 404
    api(f"PATCH {agent}/tools/{tool['id']}", {"label": "Changed"})
    api(f"DELETE {agent}")
    assert [one["label"] for one in api(f"GET {copy}/tools")] == ["Search"]
    assert text_of(api(f"GET {copy}")["prompt"]) == "one"
    assert history(api, copy) == []


def test_folders_stay_a_tree(api):
    outer = api("POST /folders", {"name": "Outer"})["id"]
    inner = api("POST /folders", {"name": "Inner", "parentId": outer})["id"]
    assert api.refused(f"PATCH /folders/{outer}", {"parentId": inner})[0] == 400
    api(f"DELETE /folders/{outer}")
    assert [(one["id"], one["parentId"]) for one in api("GET /folders")["folders"]] == [
        (inner, None)
    ]


def test_deleting_an_agent_leaves_no_reference_to_it(api, server):
    folder = api("POST /folders", {"name": "F"})["id"]
    api("POST /folders/assign", {"agentId": server.agent_id, "folderId": folder})
    assert api("GET /deployments")[0]["agentName"] == "Local Agent"
    api(f"DELETE /agents/{server.agent_id}")
    assert api("GET /folders")["assignments"] == []
    assert [(one["agentId"], one["agentName"]) for one in api("GET /deployments")] == [(None, None)]


@pytest.mark.parametrize("settings", [{}, {"settings": {}}])
def test_an_embed_deployment_needs_settings(api, settings):
    status, message = api.refused("POST /deployments", {"name": "D", "type": "EMBED"} | settings)
    assert (status, "securitySettings" in message) == (400, True)


def test_each_group_of_settings_merges_key_by_key(api):
    settings = {"embedSettings": {"a": 1, "list": [1], "deep": {"x": 1}}, "other": {"b": 2}}
    made = api("POST /deployments", {"name": "Shop", "type": "EMBED", "settings": settings})
    change = {"embedSettings": {"list": [], "deep": {"y": 2}}}
    edited = api(f"PATCH /deployments/{made['id']}", {"settings": change, "isActive": False})
    assert edited["settings"] == settings | {"embedSettings": {"a": 1} | change["embedSettings"]}
    assert [one["name"] for one in api("GET /deployments?isActive=false")] == ["Shop"]


def test_the_embed_config_is_a_group_of_an_embed_deployments_settings(api, server):
    path = f"/deployments/{server.deployment_id}"
    before = api(f"GET {path}/embed-config")
    api(f"PATCH {path}/embed-config", {"displayName": "Shop bot", "misspelt": 1})
    assert api(f"GET {path}/embed-config") == before | {"displayName": "Shop bot"}
    assert api(f"GET {path}")["settings"]["embedSettings"]["displayName"] == "Shop bot"
    other = f"/deployments/{api('POST /deployments', {'name': 'D', 'type': 'API'})['id']}"
    assert api.refused(f"GET {other}/embed-config")[0] == 400
    assert api.refused(f"PATCH {other}/embed-config", {})[0] == 400


def test_an_anonymous_session_must_be_allowed(api, server):
    path = f"/deployments/{server.deployment_id}"
    assert api.refused(f"POST {path}/chat-session/anonymous")[0] == 404
    api(f"PATCH {path}", {"settings": {"securitySettings": {"allowAnonymousChatSessions": True}}})
    assert api(f"POST {path}/chat-session/anonymous")["token"]


def test_a_later_change_leaves_a_recorded_request_as_it_was_sent(api, server):
    body = {"name": "Shop", "type": "EMBED", "settings": {"a": 1}}
    path = f"/deployments/{api('POST /deployments', body)['id']}"
    change = {"allowAgentToCreateAndSendTemplates": True}
    api(f"PATCH {path}/whatsapp-templates/settings", change)
    assert api(f"GET {path}")["settings"] == {"a": 1, **change}
    assert server.requests[0].json == body


def test_statistics_count_the_chats(api, server, visit, visitor):
    for speaker in (visitor, visitor, visit()):
        list(speaker.say())
    totals = api(f"GET /deployments/{server.deployment_id}/statistics")
    assert (totals["totalSessions"], totals["totalMessages"]) == (2, 6)
    assert totals["sessions"][-1]["chatId"] == visitor.chat_id


def test_deleting_a_deployment_ends_its_sessions(api, server, visitor):
    assert api(f"DELETE /deployments/{server.deployment_id}") == {"id": server.deployment_id}
    assert visitor.refused("GET /chat/status")[0] == 401


def test_an_unknown_id_is_not_found(api, server):
    agent, deployment = f"/agents/{server.agent_id}", f"/deployments/{server.deployment_id}"
    for route, body, what in [
        ("GET /agents/x/tools", None, "Agent"),
        ("DELETE /agents/x", None, "Agent"),
        (f"POST {agent}/tools/x/test", {"input": {}}, "Tool"),
        (f"POST {agent}/versions/x/publish", None, "Version"),
        ("POST /folders", {"name": "F", "parentId": "x"}, "Folder"),
        ("POST /folders/assign", {"agentId": server.agent_id, "folderId": "x"}, "Folder"),
        ("POST /folders/assign", {"agentId": "x", "folderId": None}, "Agent"),
        ("POST /deployments/x/chat-session", {}, "Deployment"),
        (f"PATCH {deployment}", {"agentId": "x"}, "Agent"),
        (f"DELETE {deployment}/whatsapp-templates/x", None, "Template"),
        ("GET /tools/x", None, "Tool"),
        ("POST /tools/tool-gmail/execute", {"action": "x"}, "Action"),
    ]:
        assert api.refused(route, body) == (404, f"{what} not found"), route
