"""Folders of agents. They form a tree, and an agent is in at most one."""

from __future__ import annotations

from nexus.testing._server import rules
from nexus.testing._server.messages import JsonObject, ReceivedRequest, invalid
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import change, new_row, update
from nexus.testing._server.state import ServerState


@handles("GET /folders")
def list_folders(state: ServerState, _: ReceivedRequest) -> JsonObject:
    assignments = [
        {"agentId": agent_id, "folderId": agent.folder_id}
        for agent_id, agent in state.agents.items()
        if agent.folder_id
    ]
    return {"folders": list(state.folders.values()), "assignments": assignments}


@handles("POST /folders")
def create(state: ServerState, request: ReceivedRequest) -> JsonObject:
    rules.check_length(request.json, "name")
    state.folders.require(request.json.get("parentId"))
    folder = change(new_row(name=None, iconUrl=None, parentId=None), request.json)
    state.folders[folder["id"]] = folder
    return folder


@handles("PATCH /folders/{id}")
def edit(state: ServerState, request: ReceivedRequest, folder_id: str) -> JsonObject:
    folder = state.folders[folder_id]
    ancestor = (request.json or {}).get("parentId")
    while ancestor is not None:
        if ancestor == folder_id:
            raise invalid("A folder cannot be moved into itself")
        ancestor = state.folders[ancestor]["parentId"]
    return update(folder, request.json)


@handles("DELETE /folders/{id}")
def delete(state: ServerState, _: ReceivedRequest, folder_id: str) -> JsonObject:
    for agent in state.agents.values():
        if agent.folder_id == folder_id:
            agent.folder_id = None
    for folder in state.folders.values():
        if folder["parentId"] == folder_id:
            folder["parentId"] = None
    return state.folders.remove(folder_id)


@handles("POST /folders/assign")
def assign(state: ServerState, request: ReceivedRequest) -> JsonObject:
    agent_id, folder_id = request.json["agentId"], request.json["folderId"]
    state.folders.require(folder_id)
    state.agents[agent_id].folder_id = folder_id
    return {"agentId": agent_id, "folderId": folder_id, "assigned": True}
