"""The official SDK works against `LocalNexus`, and its own contract check finds nothing wrong."""

import functools
import re
import threading

import pytest
import requests

from interop.differential import official
from interop.differential.official import METHODS, sample

AGENT = {"firstName": "Support", "lastName": "Bot", "role": "Support", "prompt": "Help."}
TEMPLATE = {"templateId": "template-1", "name": "Welcome", "description": "Says hello."}


@pytest.fixture
def theirs(caller, server):
    """Calls an official method against the local server."""
    return functools.partial(
        official.call, caller, {"baseUrl": server.url, "apiKey": server.api_key}
    )


@pytest.fixture
def result_of(theirs):
    return lambda name, **arguments: theirs(name, arguments)["result"]


@pytest.fixture
def existing(result_of, server):
    """Makes, on demand, the thing that an argument or field of each name has to refer to."""
    test_ended = threading.Event()

    @functools.cache
    def agent():
        return result_of("agents.create", body=AGENT)["id"]

    def agent_tool():
        body = {"label": "Mail", "type": "PLUGIN", "agentInputSchema": {}}
        return result_of("agents.tools.create", agentId=agent(), body=body)["id"]

    def version():
        body = {"autoPublish": False}
        return result_of("agents.versions.createCheckpoint", agentId=agent(), body=body)["id"]

    def template():
        arguments = {"deploymentId": server.deployment_id, "body": TEMPLATE}
        return result_of("deployments.attachDeploymentTemplate", **arguments)["templateId"]

    def tool():
        return result_of("tools.search")["tools"][0]["id"]

    def action():
        return result_of("tools.get", toolId=tool())["actions"][0]

    @functools.cache
    def document():
        return result_of("documents.uploadFile", file={"$file": "text"}, fileName="text.txt")["id"]

    @functools.cache
    def collection():
        created = result_of("skills.createCollection", body={"name": "help"})["id"]
        links = {"collectionId": created, "body": {"documentIds": [document()]}}
        result_of("skills.attachDocumentsToCollection", **links)
        return created

    def conversation():
        session = result_of("chat.createSession", deploymentId=server.deployment_id)
        chat = {"deploymentId": server.deployment_id, "auth": {"token": session["token"]}}
        result_of("chat.stream", **chat, body={"content": "Hi"})
        return session["chatId"]

    def generation():
        conversation()
        return result_of("tracing.listGenerations")["data"][0]

    @functools.cache
    def workflow():
        return server.workflow(lambda _: test_ended.wait())

    def trigger():
        return result_of("workflows.get", workflowId=workflow())["nodes"][0]["id"]

    def execution():
        return result_of("workflows.testWorkflow", workflowId=workflow(), body={})["executionId"]

    def polling_token():
        return requests.post(f"{server.url}/webhooks/{trigger()}", timeout=30).json()[
            "pollingToken"
        ]

    @functools.cache
    def variant():
        return result_of("promptVariants.create", agentId=agent(), body={"name": "Short"})["id"]

    def golden():
        """A ready conversation, whose second question has a candidate."""
        body = {"agentId": server.agent_id, "deploymentId": server.deployment_id, "title": "Hi"}
        made = result_of("goldenConversations.create", body=body)["id"]
        for step in "addUserTurn", "generate", "accept", "ready", "addUserTurn", "generate":
            body = {"body": {"text": "Hi"}} if step == "addUserTurn" else {}
            result_of(f"goldenConversations.{step}", conversationId=made, **body)
        return made

    def main():
        result_of("agents.update", agentId=server.agent_id, body={"prompt": "Help."})
        return ["main"]

    @functools.cache
    def run():
        body = {"conversationIds": [golden()], "variants": main()}
        server.reply("This run never ends", hold_after=0)
        return result_of("promptEvalRuns.create", body=body)["run"]["id"]

    makers = {
        r".*:taskId": lambda: server.task(str),
        r"workflows\.publish:workflowId": lambda: result_of(
            "workflows.create", body={"name": "New"}
        )["id"],
        r".*:workflowId": workflow,
        r".*:nodeId": trigger,
        r".*:executionId": execution,
        r".*:pollingToken": polling_token,
        r".*:scorableType": lambda: "CHAT",
        r".*:scorableId": conversation,
        r"promptVariants\..*:(variantRef|a|b)": variant,
        r"goldenConversations\..*:agentId": lambda: server.agent_id,
        r"goldenConversations\..*:conversationId": golden,
        r"goldenConversations\..*:index": lambda: 1,
        r"promptEvalRuns\..*:conversationIds": lambda: [golden()],
        r"promptEvalRuns\..*:variants": main,
        r"promptEvalRuns\..*:runId": run,
        r".*:caseId": lambda: result_of("promptEvalRuns.results", runId=run())["cases"][0]["id"],
        r".*:agentInputSchema": dict,
        r"deployments\.create:type": lambda: "API",
        r".*:documentId": document,
        r".*:documentIds": lambda: [document()],
        r".*:collectionId": collection,
        r".*:collectionIds": lambda: [collection()],
        r"conversations\..*:conversationId": conversation,
        r"tracing\..*:traceId": lambda: generation()["traceId"],
        r"tracing\..*:generationId": lambda: generation()["id"],
        r".*:agentId": agent,
        r".*:deploymentId": lambda: server.deployment_id,
        r"agents\.tools\..*:toolId|.*:toolConfigId": agent_tool,
        r"agents\.versions\..*:versionId": version,
        r"folders\..*:folderId": lambda: result_of("folders.create", body={"name": "Team"})["id"],
        r"deployments\.(update|detach).*:templateId": template,
        r"tools\..*:toolId": tool,
        r"tools\..*:(action|componentId)": lambda: action()["key"],
        r"tools\..*:propName": lambda: action()["parameters"][0]["name"],
        r"tools\..*:credentialId": lambda: result_of("tools.credentials", toolId=tool())[
            "credentials"
        ][0]["id"],
        r"chat\..*:token": lambda: result_of(
            "chat.createSession", deploymentId=server.deployment_id
        )["token"],
    }

    def existing(name, arguments):
        """`arguments`, with real ids in place of the samples' made-up ones."""
        real = {}
        for key, value in arguments.items():
            make = next(
                (makers[each] for each in makers if re.fullmatch(each, f"{name}:{key}")), None
            )
            if make:
                real[key] = make()
            else:
                real[key] = existing(name, value) if isinstance(value, dict) else value
        return real

    yield existing
    test_ended.set()


@pytest.mark.parametrize("name", METHODS)
def test_every_official_method_gets_a_response_that_fits(theirs, existing, name):
    arguments = existing(name, sample(name, "minimal"))
    if name.startswith("chat.stream"):
        arguments["body"] = {"content": "Hello"}
    reports = theirs(name, arguments)["reports"]
    assert [report for report in reports if report["state"] == "mismatch"] == []
    # The official SDK reports on every response but a text export.
    assert len(reports) == (METHODS[name]["kind"] != "text")


def test_the_official_sdk_streams_a_turn_and_resumes_it(result_of, server):
    server.reply("Hello from the local server")
    session = result_of("chat.createSession", deploymentId=server.deployment_id)
    chat = {"deploymentId": server.deployment_id, "auth": {"token": session["token"]}}

    chunks = result_of("chat.stream", **chat, body={"content": "Hi"})
    assert "".join(chunk.get("delta", "") for chunk in chunks) == "Hello from the local server"
    assert chunks[-1] == {"type": "finish", "finishReason": "stop"}
    assert result_of("chat.resume", **chat) == chunks

    status = result_of("chat.status", **chat)
    assert (status["running"], status["outcome"]) == (False, "completed")
    assert result_of("chat.resume", **chat, opts={"lastEventId": status["lastEventId"]}) == []
