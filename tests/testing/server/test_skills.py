"""Tasks and workflows, whose work is done by a function of the test."""

import dataclasses
import threading

import pydantic
import pytest


@pytest.fixture
def webhook(api):
    def webhook(workflow):
        (trigger,) = api(f"GET /workflows/{workflow}")["publishedNodes"]
        return api(f"GET /workflows/{workflow}/nodes/{trigger['id']}/test-payload")["webhookUrl"]

    return webhook


@pytest.fixture
def start(api, webhook):
    """Starts a workflow with no key, and returns the route that polls the run."""

    def start(workflow, body=None):
        token = api.session.post(webhook(workflow), json=body, timeout=30).json()["pollingToken"]
        return f"GET /workflows/executions/poll/{token}"

    return start


class Triage(pydantic.BaseModel):
    team_name: str = pydantic.Field(serialization_alias="team")


@dataclasses.dataclass
class Refund:
    amount: int


@pytest.mark.parametrize(
    ("function", "output", "kind"),
    [
        (str.upper, "HI", "TEXT"),
        (lambda text: Triage(team_name=text), {"team": "hi"}, "JSON"),
        (lambda text: [Refund(len(text))], [{"amount": 2}], "JSON"),
    ],
)
def test_a_task_returns_what_its_function_does(api, server, function, output, kind):
    result = api(f"POST /skills/tasks/{server.task(function)}/execute", {"input": "hi"})
    assert result == {"output": output, "outputType": kind}


def test_a_task_fails_if_its_function_raises(api, server):
    route = f"POST /skills/tasks/{server.task(lambda given: given['order'])}/execute"
    status, message = api.refused(route, {"input": {}})
    assert (status, "KeyError" in message) == (500, True)


def test_both_kinds_are_listed(api, server):
    task, workflow = server.task(str, name="Refund"), server.workflow(str, name="Refunds")

    def ids(rows):
        return [row["id"] for row in rows]

    assert ids(api("GET /skills/tasks?search=refund")["items"]) == [task]
    assert ids(api("GET /skills/workflows?search=refund")["items"]) == [workflow]
    assert ids(api("GET /workflows?search=refund&status=PUBLISHED")) == [workflow]
    assert ids(api("GET /tools/skills?search=refund")["skills"]) == [workflow, task]
    api(f"DELETE /workflows/{workflow}")
    assert api("GET /workflows?search=refund") == []
    assert ids(api("GET /workflows?status=ARCHIVED")) == [workflow]


def test_a_run_lasts_as_long_as_its_function(api, server, start, eventually):
    go = threading.Event()
    workflow = server.workflow(lambda given: go.wait(30) and {"refunded": given.pop("order")})
    poll = start(workflow, {"order": 7})
    assert (api(poll)["status"], api(poll)["outputData"]) == ("RUNNING", None)

    go.set()
    eventually(lambda: api(poll)["status"] == "COMPLETED")
    (run,) = api(f"GET /workflows/{workflow}/executions")
    assert api(poll)["executionId"] == run["id"]
    assert api(f"GET /workflows/executions/{run['id']}/output") == {"output": {"refunded": 7}}
    assert api(f"GET /workflows/executions/{run['id']}")["triggerData"] == {"order": 7}
    assert api.refused(f"POST /workflows/executions/{run['id']}/cancel")[0] == 400


def test_a_run_fails_or_is_cancelled(api, server, start, eventually):
    failing = start(server.workflow(lambda _: 1 / 0))
    eventually(lambda: api(failing)["status"] == "FAILED")
    detail = api(f"GET /workflows/executions/{api(failing)['executionId']}")
    assert "ZeroDivisionError" in detail["error"]

    go = threading.Event()
    slow = start(server.workflow(lambda _: go.wait(30)))
    api(f"POST /workflows/executions/{api(slow)['executionId']}/cancel")
    go.set()
    assert [run["status"] for run in api("GET /workflows/executions")] == ["CANCELLED", "FAILED"]


def test_only_a_published_workflow_has_a_working_webhook(api, server, webhook):
    workflow = server.workflow(str)
    url = webhook(workflow)
    assert "/api/" not in url
    api(f"POST /workflows/{workflow}/unpublish")
    assert api.session.post(url, timeout=30).status_code == 404
    api(f"POST /workflows/{workflow}/publish")
    assert api.session.post(url, timeout=30).status_code == 200
    assert api.refused(f"POST {url.removeprefix(server.url)}")[0] == 404


def test_a_webhook_can_be_scripted(api, server, webhook):
    server.fail("POST /webhooks/{id}", 502)
    server.respond("POST /webhooks/{id}", {"ok": True})
    url = webhook(server.workflow(str))
    assert api.session.post(url, timeout=30).status_code == 502
    assert api.session.post(url, timeout=30).json() == {"ok": True}


def test_bad_arguments_and_made_up_ids_are_refused(api, server):
    server.workflow(str, name="Refunds")
    with pytest.raises(ValueError, match="'Refunds' is taken"):
        server.workflow(str, name="Refunds")
    with pytest.raises(TypeError, match="must be a function"):
        server.task("Triage")
    with pytest.raises(ValueError, match="not empty"):
        server.task(str, name="")
    assert api.refused("POST /workflows", {"name": "Refunds"})[0] == 400
    assert api.refused("POST /workflows/skill-workflow/publish")[0] == 409
    assert api.refused("POST /skills/tasks/t1/execute", {"input": "hi"})[0] == 404
    assert api.refused("POST /workflows/w1/test")[0] == 404
    assert api.refused("GET /workflows/executions/poll/p1")[0] == 404


def test_an_agents_tool_has_a_strict_config_and_the_workflows_inputs(api, server):
    order = {"order": {"type": "number"}}
    workflow = server.workflow(str, input_schema=order)
    tools = f"/agents/{server.agent_id}/tools"
    body = {"label": "Refund", "type": "WORKFLOW", "config": {"workflowId": workflow}}
    assert "agentInputSchema is required" in api.refused(f"POST {tools}", body)[1]
    body["agentInputSchema"] = {"type": "object", "properties": order}
    tool = api(f"POST {tools}", body)
    assert tool["agentInputSchema"] == order

    invented = {"agentInputSchema": {"city": {"type": "string"}}}
    assert "city" in api.refused(f"POST {tools}", body | invented)[1]
    assert "city" in api.refused(f"PATCH {tools}/{tool['id']}", invented)[1]
    assert api.refused(f"POST {tools}", body | {"config": {"toolId": workflow}})[0] == 400
    assert api.refused(f"POST {tools}", body | {"type": "MEMORY"})[0] == 400
    assert "type" in api.refused(f"PATCH {tools}/{tool['id']}", {"config": {}})[1]
    api(f"POST /workflows/{workflow}/unpublish")
    assert api(f"POST {tools}", body | invented)["id"] != tool["id"]
