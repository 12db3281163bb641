"""Builds the `initialize` request, which carries the options that are not on the command line."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._config.bypass import BypassPolicy
from nexus.cortex._config.hooks import HookRegistry
from nexus.cortex._config.servers import McpRegistry
from nexus.cortex._errors import CortexError
from nexus.cortex._options import SettingSource
from nexus.cortex._tools import definition


def initialize_request(
    given: dict[str, Any], hooks: HookRegistry, servers: McpRegistry, bypass: BypassPolicy
) -> dict[str, Any]:
    request: dict[str, Any] = {"subtype": "initialize", "hooks": hooks.by_event or None}
    if "can_use_tool" in given:
        request["sdkManagedPermissions"] = True
    request.update(_system_prompts(given))
    if "setting_sources" in given:
        request["settingSources"] = [
            check.choice("Each of setting_sources", each, SettingSource)
            for each in given["setting_sources"]
        ]
    if "agents" in given:
        request["agents"] = _checked_agents(given["agents"])
        bypass.check_json("agents", request["agents"])
    if own := servers.in_process:
        request["mcpServers"] = servers.references()
        request["sdkMcpServers"] = list(own)
        request["sdkMcpToolDefinitions"] = {
            key: [definition(each) for each in server.tools] for key, server in own.items()
        }
    check.to_json("agents, hooks or a tool's schema", request)
    return request


def _checked_agents(given: object) -> Mapping[str, Any]:
    agents = check.mapping("agents", given)
    for name, agent in agents.items():
        label = f"agents[{name!r}]"
        for key in ("description", "prompt"):
            check.text(f"{label}[{key!r}]", check.mapping(label, agent).get(key))
        check.items(f"{label}['tools']", agent.get("tools") or ())
    return agents


def _system_prompts(given: dict[str, Any]) -> Iterator[tuple[str, str]]:
    additions = [given.get("append_system_prompt")]
    match given.get("system_prompt"):
        case None:
            pass
        case str(whole):
            yield "systemPrompt", whole
        case {"type": "preset"} as preset:
            additions.insert(0, preset.get("append"))
        case _:
            raise CortexError(
                'system_prompt must be a string or {"type": "preset", "append": ...}.'
            )
    if texts := [check.text("append_system_prompt", each) for each in additions if each]:
        yield "appendSystemPrompt", "\n".join(texts)
