"""Each route of the OpenAPI document is served, and its response is valid against that document."""

import json
import re
import uuid
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from codegen import samples

ROOT = Path(__file__).parents[3]
SPEC = json.loads((ROOT / "openapi/nexus.json").read_text(encoding="utf-8"))
OPERATIONS = {
    (method.upper(), path): operation
    for path, operations in SPEC["paths"].items()
    for method, operation in operations.items()
}
TAGS = sorted({operation["tags"][0] for operation in OPERATIONS.values()})


def faults(value, schema):
    root = {**schema, "components": SPEC["components"]}
    checker = Draft202012Validator(root, format_checker=Draft202012Validator.FORMAT_CHECKER)
    return [f"{error.json_path}: {error.message}" for error in checker.iter_errors(value)]


def resolve(schema):
    while "$ref" in schema or "allOf" in schema:
        if "allOf" in schema:
            schema = schema["allOf"][0]
        else:
            schema = SPEC["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    return schema


def example(schema, known, full, depth=0):
    """An argument with only what is required, or with all fields and each union's last member."""
    match resolve(schema):
        case {"anyOf": members}:
            return example(members[-1 if full else 0], known, full, depth)
        case {"const": value} | {"enum": [*_, value]}:
            return value
        case {"type": "array", "items": item}:
            return [example(item, known, full, depth + 1)] if depth < 5 else []
        case {"properties": fields} as whole:
            return {
                key: known.get(key) or example(field, known, full, depth + 1)
                for key, field in fields.items()
                if full or key in whole.get("required", ())
            }
        case {"format": "date-time"}:
            return "2025-06-01T12:00:00Z"
        case {"type": "string" | "integer" | "number" | "boolean" | "null" as kind}:
            return {"string": "text", "boolean": True, "null": None}.get(kind, 1)
    return {}


TOOL = {"label": "T", "type": "PLUGIN", "agentInputSchema": {}}
GOLDEN = "/prompt-eval/golden-conversations"
STATEFUL = ("/agents", "/conversations", "/deployments", "/documents", "/folders", "/tools")
STATEFUL += ("/scores", "/skills/collections", "/tracing")


def known_ids(api, visit, path):
    """Fresh rows for the routes that keep state to work on."""
    if path.startswith(("/workflows", "/skills/workflows", "/skills/tasks")):
        return skill_ids(api, path), None
    if "/prompt-" in path and not path.startswith("/prompt-assistant"):
        return prompt_ids(api, path), None
    if not path.startswith(STATEFUL):
        return {}, None
    person = {"firstName": "A", "lastName": "B", "role": "C", "prompt": "Be kind."}
    agent = api("POST /agents", person)["id"]
    tool = api(f"POST /agents/{agent}/tools", TOOL)["id"]
    settings = {"securitySettings": {"allowAnonymousChatSessions": True}}
    embed = {"name": "D", "type": "EMBED", "agentId": agent, "settings": settings}
    deployment = api("POST /deployments", embed)["id"]
    template = {"templateId": "t1", "name": "N", "description": "D"}
    api(f"POST /deployments/{deployment}/whatsapp-templates", template)
    folder = api("POST /folders", {"name": "F"})["id"]
    api("POST /folders/assign", {"agentId": agent, "folderId": folder})
    parents = "/documents/folder" if path.startswith("/documents") else "/folders"
    visitor = visit(deployment)
    list(visitor.say())
    return knowledge_ids(api, agent, path) | trace_ids(api) | {
        "agentId": agent,
        "toolId": tool if path.startswith("/agents") else "tool-gmail",
        "toolConfigId": tool,
        "versionId": api(f"POST /agents/{agent}/versions", {})["id"],
        "deploymentId": deployment,
        "templateId": "t1",
        "folderId": folder,
        "parentId": api(f"POST {parents}", {"name": "P"})["id"],
        "conversationId": visitor.chat_id,
        "status": "OPEN" if path.startswith("/conversations") else None,
        "name": uuid.uuid4().hex,
        "chatId": visitor.chat_id,
        "scorableType": "CHAT",
        "scorableId": visitor.chat_id,
        "componentId": "gmail-send-email",
        "action": "gmail-send-email",
        "propName": "label",
        "credentialId": "credential-gmail",
    }, visitor


def knowledge_ids(api, agent, path):
    if path.endswith("/children"):
        sheet = api("POST /documents/google-sheet", {"name": "S", "url": "https://s.example"})
        return {"documentId": sheet["folder"]["id"]}
    document = api("POST /documents/file", files={"file": ("text.txt", "text")})["id"]
    collection = api("POST /skills/collections", {"name": document})["id"]
    api(f"POST /skills/collections/{collection}/documents", {"documentIds": [document]})
    api(f"POST /agents/{agent}/collections", {"collectionIds": [collection]})
    return {
        "documentId": document,
        "documentIds": [document],
        "collectionId": collection,
        "collectionIds": [collection],
    }


def skill_ids(api, path):
    workflow = api.server.workflow(lambda _: api.closed.wait())
    (trigger,) = api(f"GET /workflows/{workflow}")["nodes"]
    started = api.session.post(f"{api.server.url}/webhooks/{trigger['id']}", timeout=30).json()
    if path.endswith("/publish"):
        api(f"POST /workflows/{workflow}/unpublish")
    return started | {
        "taskId": api.server.task(str),
        "workflowId": workflow,
        "nodeId": trigger["id"],
        "executionId": api(f"GET /workflows/{workflow}/executions")[0]["id"],
        "name": uuid.uuid4().hex,
    }


def prompt_ids(api, path):
    agent, deployment = api.server.agent_id, api.server.deployment_id
    version = api(f"POST /agents/{agent}/versions", {"prompt": "Be kind."})["id"]
    variant = api(f"POST /agents/{agent}/prompt-variants", {"name": version})["id"]
    ids = {"agentId": agent, "deploymentId": deployment}
    golden = api(f"POST {GOLDEN}", ids | {"title": "T"})["id"]
    for step in "turns/user", "generate", "accept", "ready", "turns/user", "generate":
        api(f"POST {GOLDEN}/{golden}/{step}", {"text": "Hi"})
    ids |= {"conversationIds": [golden], "variants": [variant], "baseline": "main"}
    if path.endswith("/abort"):
        api.server.reply("Never", hold_after=0)
    run = api("POST /prompt-eval/runs", ids)["run"]["id"]
    return ids | {
        **dict.fromkeys(["variantRef", "variant", "a"], variant),
        **dict.fromkeys(["fromVersionId", "b"], version),
        "name": uuid.uuid4().hex,
        "conversationId": golden,
        "index": 1,
        "runId": run,
        "caseId": api(f"GET /prompt-eval/runs/{run}/results")["cases"][0]["id"],
    }


def trace_ids(api):
    (generation,) = api("GET /tracing/generations?limit=1")
    dates = {"startDate": "2025-01-01", "endDate": "2999-01-01"}
    return dates | {"traceId": generation["traceId"], "generationId": generation["id"]}


def call(api, visit, method, path, full):
    operation = OPERATIONS[method, path]
    # Reads change nothing, so those below one path share their rows.
    group = (*path.split("/")[:3], "/prompt-" in path, path.endswith("/children"))
    if method == "GET" and group not in api.shared_rows:
        api.shared_rows[group] = known_ids(api, visit, path)
    known, visitor = api.shared_rows[group] if method == "GET" else known_ids(api, visit, path)
    values = {
        one["name"]: known.get(one["name"]) or example(one["schema"], {}, False)
        for one in operation.get("parameters", ())
        if one.get("required")
    }
    options = {"params": {key: value for key, value in values.items() if f"{{{key}}}" not in path}}
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        body = example(content["schema"], known, full)
        if media_type == "application/json":
            needed = {"chat": {"content": "Hi"}, "tools": TOOL}.get(path.rpartition("}/")[2])
            options["body"] = body | needed if needed else body
        else:
            names = {key: "a.txt" if key.startswith("file") else None for key in body}
            options["files"] = {key: (name, "{}") for key, name in names.items()}
    if "security" in operation:
        options["headers"] = visitor.headers | {"api-key": None}
    return api.send(f"{method} {path.format(**values)}", **options)


def response_faults(response, operation):
    ((status, promised),) = operation["responses"].items()
    if response.status_code != int(status):
        return [f"{response.status_code} {response.text}"]
    if status == "204":
        return []
    ((media_type, content),) = promised["content"].items()
    assert response.headers["Content-Type"].startswith(media_type)
    if media_type == "application/json":
        values = [response.json()]
    elif media_type == "text/event-stream":
        values = [json.loads(data) for data in re.findall(r"^data: (\{.*)$", response.text, re.M)]
    else:
        values = response.text.splitlines()
    assert values
    return [fault for value in values for fault in faults(value, content["schema"])]


@pytest.mark.parametrize("tag", TAGS)
def test_responses_are_valid(api, visit, tag):
    found = {
        (route, full): response_faults(call(api, visit, *route, full), operation)
        for route, operation in OPERATIONS.items()
        if operation["tags"][0] == tag
        for full in {False, "requestBody" in operation}
    }
    assert {route: faults for route, faults in found.items() if faults} == {}


def test_the_table_is_current_and_has_every_route():
    ((path, text),) = samples.render(SPEC).items()
    assert (ROOT / path).read_text(encoding="utf-8") == text
    assert len(json.loads(text)["routes"]) == len(OPERATIONS) == 494


def test_every_list_has_an_item_and_ends(api, visit):
    paged = {path: one["x-paging"] for (_, path), one in OPERATIONS.items() if "x-paging" in one}
    assert len(paged) > 30
    for path, paging in paged.items():
        response = call(api, visit, "GET", path, full=False)
        envelope = response.json()
        payload = envelope["data"]
        items = payload[paging["items"]] if "items" in paging else payload
        assert items, path
        if paging["style"] in ("cursor", "backwards"):
            assert not payload.get("hasMore"), path
            assert payload.get(paging.get("next")) is None, path
            continue
        if paging["style"] == "offset":
            assert min(payload[paging["total"]], 20) == len(items), path
        else:
            meta = (envelope if paging["meta"] == "envelope" else payload)["meta"]
            assert meta["hasMore"] == (meta["total"] > len(items)), path
        beyond = api(
            f"GET {response.url.removeprefix(api.base)}", params={paging["parameter"]: 999}
        )
        assert (beyond[paging["items"]] if "items" in paging else beyond) == [], path


def test_a_sample_repeats_the_ids_and_fields_of_the_request(api):
    assert api("GET /customers/a%2Fb")["id"] == "a/b"
    assert api("POST /skill-folders", {"name": "Refunds"})["name"] == "Refunds"


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("POST /agents", {"firstName": "A", "role": "C"}, "body.lastName is required"),
        ("POST /agents", None, "body.firstName is required"),
        ("POST /agents", [], "body must be of type object"),
        ("POST /folders", {"name": 7}, "body.name must be of type string"),
        ("PATCH /folders/f1", {"parentId": 7}, "body.parentId must be of type string"),
        ("POST /deployments", {"name": "D", "type": "SMS"}, 'body.type must be one of ["EMBED"'),
        ("PATCH /agents/a1", {"modelConfig": {}}, "body.modelConfig.modelName is required"),
        ("POST /agents/a1/collections", {"collectionIds": ["c", 1]}, "body.collectionIds[1]"),
        ("POST /documents/text", {"name": "FAQ"}, "body.content is required"),
        ("POST /agents/a1/profile-picture", None, "form.file is required"),
        ("GET /agents?status=ASLEEP", None, "query.status must be one of"),
        ("GET /agents?page=0", None, "query.page must be a whole number"),
        ("GET /agents?limit=many", None, "query.limit must be a whole number"),
        ("GET /agents?limit=101", None, "query.limit must be a whole number, from 1 to 100"),
        ("GET /workflows?limit=101", None, "from 1 to 100"),
        ("GET /skills/collections?limit=101", None, "from 1 to 100"),
        ("GET /tracing/traces?limit=101", None, "from 1 to 100"),
        ("GET /tracks?limit=201", None, "from 1 to 200"),
        ("GET /track-events?limit=201", None, "from 1 to 200"),
        ("GET /workspaces/w/file", None, "query.path is required"),
    ],
)
def test_a_request_that_breaks_the_types_is_refused_by_name(api, route, body, cause):
    status, message = api.refused(route, body)
    assert status == 400
    assert cause in message


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("application/json", b"{"),
        ("application/json", b'{"name": "\xff"}'),
        ("application/json", b'{"name": "F", "size": NaN}'),
        ("application/json", b"[" * 100_000),
        ("text/plain", b'{"name": "F"}'),
        ("multipart/form-data", b"no boundary"),
        ("multipart/form-data; boundary=b", b"no part"),
        ("multipart/form-data; boundary=b", b"--b\r\n\r\nno name\r\n--b--"),
    ],
    ids=range(8),
)
def test_a_body_that_cannot_be_read_is_refused(api, server, content_type, body):
    status, why = api.refused("POST /folders", data=body, headers={"Content-Type": content_type})
    assert status == 400
    assert why.startswith(("The body cannot be read", "A body is JSON or multipart"))
    assert server.requests[-1].path == "/folders"
    assert api("GET /folders")["folders"] == []


@pytest.mark.parametrize("key", [None, "nxs_other"])
def test_a_wrong_key_is_refused(api, key):
    assert api.refused("GET /agents", headers={"api-key": key})[0] == 401


def test_an_unknown_route_is_not_found(api, server):
    assert api.refused("GET /agent") == (404, "Route GET /agent not found")
    assert api.refused("PUT /agents")[0] == 404
    api.base = server.url
    assert "/api/public/v1" in api.refused("GET /agents")[1]
