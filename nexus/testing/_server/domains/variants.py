"""The variants of an agent's prompt. Main's versions are the agent's own."""

from __future__ import annotations

from nexus.testing._server import listing, prompts, rules
from nexus.testing._server.domains import versions
from nexus.testing._server.messages import JsonObject, ReceivedRequest, conflict, invalid, not_found
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_row, only, update, without
from nexus.testing._server.state import AgentRecord, ServerState, VariantRecord


def add_main(agent: AgentRecord) -> None:
    """Give a new agent the variant that every agent has."""
    row = _new_row(agent, "Main", forked_from=None) | {"isMain": True}
    agent.variants.append(VariantRecord(row, agent.versions))


def find(agent: AgentRecord, reference: str) -> VariantRecord:
    """The variant with this id, or with this name in any case."""
    for variant in agent.variants:
        if reference.casefold() in (variant.row["id"], variant.row["name"].casefold()):
            return variant
    raise not_found("Variant")


def newest(variant: VariantRecord) -> JsonObject:
    """A variant's newest version."""
    if not variant.versions:
        raise invalid("Main has no version yet")
    return next(reversed(variant.versions.values()))


@handles("GET /agents/{id}/prompt-variants")
def list_variants(state: ServerState, request: ReceivedRequest, agent_id: str) -> list[JsonObject]:
    rows = [_detail(variant) for variant in state.agents[agent_id].variants]
    everything = listing.argument(request, "includeArchived") == "true"
    return [row for row in rows if everything or row["status"] == "ACTIVE"]


@handles("POST /agents/{id}/prompt-variants")
def create(state: ServerState, request: ReceivedRequest, agent_id: str) -> JsonObject:
    agent = state.agents[agent_id]
    source = request.json.get("fromVersionId") or next(reversed(agent.versions), None)
    return _fork(agent, request.json, source)


@handles("POST /agents/{id}/prompt-variants/{variant}/fork")
def fork(state: ServerState, request: ReceivedRequest, agent_id: str, name: str) -> JsonObject:
    agent = state.agents[agent_id]
    return _fork(agent, request.json, next(reversed(find(agent, name).versions), None))


@handles("PATCH /agents/{id}/prompt-variants/{variant}")
def rename(state: ServerState, request: ReceivedRequest, agent_id: str, name: str) -> JsonObject:
    agent = state.agents[agent_id]
    variant = _branch(agent, name)
    _check_name([other for other in agent.variants if other is not variant], request.json)
    update(variant.row, only(request.json, "name"))
    return _detail(variant)


@handles("DELETE /agents/{id}/prompt-variants/{variant}")
def archive(state: ServerState, _: ReceivedRequest, agent_id: str, name: str) -> JsonObject:
    variant = _branch(state.agents[agent_id], name)
    update(variant.row, {"status": "ARCHIVED"})
    return _detail(variant)


@handles("POST /agents/{id}/prompt-variants/{variant}/promote")
def promote(state: ServerState, request: ReceivedRequest, agent_id: str, name: str) -> JsonObject:
    agent = state.agents[agent_id]
    main, source = find(agent, "main"), newest(_branch(agent, name))
    version = versions.append(main.versions, source["prompt"])
    main.promoted_from[version["id"]] = source["id"]
    if published := (request.json or {}).get("publish", False):
        versions.make_live(agent, version)
    return {
        "newMainVersionId": version["id"],
        "mainVariantId": main.row["id"],
        "ordinal": len(main.versions),
        "sourceVersionId": source["id"],
        "published": published,
    }


@handles("GET /agents/{id}/prompt-variants/{variant}/versions")
def history(state: ServerState, _: ReceivedRequest, agent_id: str, name: str) -> list[JsonObject]:
    return _history(find(state.agents[agent_id], name))


@handles("POST /agents/{id}/prompt-variants/{variant}/versions")
def save(state: ServerState, request: ReceivedRequest, agent_id: str, name: str) -> JsonObject:
    variant = _active(find(state.agents[agent_id], name))
    versions.check_prompt(request.json)
    version = versions.append(variant.versions, prompts.as_stored(request.json["prompt"]))
    version |= only(request.json, "name", "description")
    return _history(variant)[-1]


def _new_row(agent: AgentRecord, name: str, forked_from: str | None) -> JsonObject:
    fields = {"isMain": False, "status": "ACTIVE", "createdById": None}
    return new_row(agentId=agent.row["id"], name=name, forkedFromVersionId=forked_from, **fields)


def _fork(agent: AgentRecord, body: JsonObject, version_id: str | None) -> JsonObject:
    """Start a variant with a copy of a version, or of the draft if Main has none."""
    _check_name(agent.variants, body)
    source = agent.row if version_id is None else _holder(agent, version_id).versions[version_id]
    variant = VariantRecord(_new_row(agent, body["name"], version_id))
    versions.append(variant.versions, source["prompt"])
    agent.variants.append(variant)
    return _detail(variant)


def _check_name(others: list[VariantRecord], body: JsonObject) -> None:
    rules.check_length(body, "name")
    if any(other.row["name"].casefold() == body["name"].casefold() for other in others):
        raise conflict(f"The variant name {body['name']!r} is taken")


def _holder(agent: AgentRecord, version_id: str) -> VariantRecord:
    for variant in agent.variants:
        if version_id in variant.versions:
            return variant
    raise not_found("Version")


def _active(variant: VariantRecord) -> VariantRecord:
    if variant.row["status"] == "ARCHIVED":
        raise conflict("The variant is ARCHIVED")
    return variant


def _branch(agent: AgentRecord, reference: str) -> VariantRecord:
    variant = _active(find(agent, reference))
    if variant.row["isMain"]:
        raise invalid("Main cannot be renamed, archived or promoted")
    return variant


def _detail(variant: VariantRecord) -> JsonObject:
    tip = next(reversed(variant.versions), None)
    return variant.row | {"versionCount": len(variant.versions), "tipVersionId": tip}


def _history(variant: VariantRecord) -> list[JsonObject]:
    return [
        without(version, "prompt", "description", "creator")
        | {"variantId": variant.row["id"], "variantName": variant.row["name"], "ordinal": ordinal}
        | {"promotedFromVersionId": variant.promoted_from.get(version["id"])}
        for ordinal, version in enumerate(variant.versions.values(), start=1)
    ]
