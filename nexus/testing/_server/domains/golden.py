"""Golden conversations: the questions and expected answers on which `eval_runs` scores prompts."""

from __future__ import annotations

from collections.abc import Awaitable

from nexus.testing._server import answers, listing, prompts, rules
from nexus.testing._server.domains import variants
from nexus.testing._server.messages import JsonObject, ReceivedRequest, invalid, not_found
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_row, only, update, without
from nexus.testing._server.state import GoldenRecord, ServerState

_ALL = "/prompt-eval/golden-conversations"
_ONE = _ALL + "/{id}"


@handles(f"GET {_ALL}")
def list_conversations(state: ServerState, request: ReceivedRequest) -> list[JsonObject]:
    rows = [_summary(golden) for golden in reversed(state.golden.values())]
    return listing.having(rows, request, "agentId")


@handles(f"POST {_ALL}")
def create(state: ServerState, request: ReceivedRequest) -> JsonObject:
    body = request.json
    rules.check_length(body, "title")
    agent, deployment = state.agents[body["agentId"]], state.deployments[body["deploymentId"]]
    if deployment.row["agentId"] != body["agentId"]:
        raise invalid("body.deploymentId must be a deployment of that agent")
    version = variants.newest(variants.find(agent, body["variant"])) if "variant" in body else None
    row = new_row(
        **only(body, "agentId", "deploymentId", "title"),
        description=body.get("description"),
        status="DRAFT",
        authoringVersionId=version and version["id"],
    )
    golden = state.golden[row["id"]] = GoldenRecord(row, deployment.row["type"], version)
    return _summary(golden)


@handles(f"GET {_ONE}")
def get(state: ServerState, _: ReceivedRequest, golden_id: str) -> JsonObject:
    return _summary(state.golden[golden_id]) | {"turns": state.golden[golden_id].turns}


@handles(f"DELETE {_ONE}")
def delete(state: ServerState, _: ReceivedRequest, golden_id: str) -> JsonObject:
    return without(state.golden.remove(golden_id), "id")


@handles(f"POST {_ONE}/turns/user")
def add_user_turn(state: ServerState, request: ReceivedRequest, golden_id: str) -> JsonObject:
    rules.check_length(request.json, "text")
    return _append(state.golden[golden_id], {"role": "USER", "content": request.json["text"]})


@handles(f"POST {_ONE}/generate")
def generate(state: ServerState, _: ReceivedRequest, golden_id: str) -> Awaitable[JsonObject]:
    golden = state.golden[golden_id]
    if not golden.turns or golden.turns[-1]["role"] != "USER":
        raise invalid("The last turn must be the user's")
    agent = state.agents[golden.row["agentId"]]
    prompt = golden.version["prompt"] if golden.version else agent.live_prompt

    async def run(question: str) -> JsonObject:
        answer = await answers.candidate(
            state, question, prompts.for_channel(prompt, golden.channel)
        )
        golden.candidate = answer | {"latencyMs": None, "tokensUsed": None}
        return only(answer, "sessionId") | {
            "conversationId": golden_id,
            "candidate": golden.candidate,
        }

    return run(golden.turns[-1]["content"])


@handles(f"POST {_ONE}/accept")
def accept(state: ServerState, request: ReceivedRequest, golden_id: str) -> JsonObject:
    golden, own_text = state.golden[golden_id], only(request.json, "content")
    rules.check_length(own_text, "content")
    if golden.candidate is None:
        raise invalid("There is no candidate to accept: generate one first")
    flags = {"role": "AGENT", "isCheckpoint": True, "edited": bool(own_text)}
    return _append(golden, only(golden.candidate, "content", "toolCalls") | own_text | flags)


@handles(f"PUT {_ONE}/turns/{{index}}/content")
def set_content(
    state: ServerState, request: ReceivedRequest, golden_id: str, index: str
) -> JsonObject:
    rules.check_length(request.json, "content")
    turn = _agent_turn(state.golden[golden_id], index)
    return update(turn, only(request.json, "content") | {"edited": True})


@handles(f"PUT {_ONE}/turns/{{index}}/checkpoint")
def set_checkpoint(
    state: ServerState, request: ReceivedRequest, golden_id: str, index: str
) -> JsonObject:
    turn = _agent_turn(state.golden[golden_id], index)
    return update(turn, only(request.json, "isCheckpoint", "criteria"))


@handles(f"POST {_ONE}/ready")
def ready(state: ServerState, _: ReceivedRequest, golden_id: str) -> JsonObject:
    golden = state.golden[golden_id]
    if not golden.checkpoints:
        raise invalid("A conversation needs a checkpoint to be ready")
    update(golden.row, {"status": "READY"})
    return _summary(golden)


def _summary(golden: GoldenRecord) -> JsonObject:
    return golden.row | {"hasPendingCandidate": golden.candidate is not None}


def _append(golden: GoldenRecord, fields: JsonObject) -> JsonObject:
    turn = new_row(toolCalls=None, criteria=None, edited=False, isCheckpoint=False) | fields
    turn |= {"conversationId": golden.row["id"], "index": len(golden.turns)}
    golden.turns.append(turn)
    golden.candidate = None
    return turn


def _agent_turn(golden: GoldenRecord, index: str) -> JsonObject:
    for turn in golden.turns:
        if str(turn["index"]) == index and turn["role"] == "AGENT":
            return turn
    raise not_found("The agent's turn")
