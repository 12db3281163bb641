"""The stand-in's own rules, which users rely on when they test their callbacks."""

import ast
import sys
from pathlib import Path

import pytest

import nexus.testing._cortex
from nexus import cortex
from nexus.testing import ScriptedCortex, ScriptedToolCall


def run(cli, **options):
    return list(cortex.query("Hi", cli_path=cli.path, **options))


def hook(event, output):
    return {event: [cortex.HookMatcher(hooks=[lambda *_: output])]}


def verdict(**fields):
    return hook("PreToolUse", {"hookSpecificOutput": fields})


ALLOWED = {"allowed_tools": ["Bash"]}
BYPASS = {"permission_mode": "bypassPermissions", "allow_dangerously_skip_permissions": True}
GRANT = hook("PermissionRequest", {"hookSpecificOutput": {"decision": {"behavior": "allow"}}})


@pytest.mark.parametrize(
    ("options", "allowed"),
    [
        ({}, False),
        (ALLOWED, True),
        ({**BYPASS, "disallowed_tools": ["Bash"]}, False),
        ({**BYPASS, "hooks": hook("PreToolUse", {"decision": "block"})}, False),
        ({**ALLOWED, "hooks": hook("PreToolUse", {"continue": False})}, False),
        ({**ALLOWED, "hooks": verdict(permissionDecision="ask")}, False),
        ({"hooks": verdict(permissionDecision="allow")}, True),
        ({"hooks": GRANT}, True),
    ],
)
def test_who_decides_on_a_tool_call(cli, options, allowed):
    cli.turn().use_tool("Bash")
    block = run(cli, **options)[-2].content[0]
    assert (cli.tool_calls[0].allowed, block.is_error) == (allowed, not allowed)


def test_changes_to_the_input_add_up(cli):
    cli.turn().use_tool("Bash", {"a": 1}, output="Done")
    run(
        cli,
        hooks=verdict(updatedInput={"a": 2}),
        can_use_tool=lambda name, tool_input, context: cortex.Allow({**tool_input, "b": 3}),
    )
    assert cli.tool_calls == [ScriptedToolCall("Bash", {"a": 2, "b": 3}, True, "Done")]


def test_session_ids(cli):
    assert run(cli, resume="old")[0].session_id == "old"
    assert cortex.fork_session("old", cli_path=cli.path).startswith("scripted-")


def test_a_fault_in_the_stand_in_is_an_error_not_a_hang(cli):
    cli.turn().use_tool("Bash")
    with pytest.raises(cortex.CortexError, match="The stand-in failed"):
        run(cli, hooks={"PreToolUse": [cortex.HookMatcher("(", [print])]})


def test_close_removes_it():
    with ScriptedCortex() as cli:
        assert cli.path.exists()
    assert not cli.path.parent.exists()
    with pytest.raises(ValueError, match="is closed"):
        _ = cli.prompts


@pytest.mark.parametrize("name", ["player.py", "script.py"])
def test_it_imports_only_the_standard_library(name):
    tree = ast.parse(Path(nexus.testing._cortex.__file__).with_name(name).read_text())
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    imported |= {node.names[0].name for node in ast.walk(tree) if isinstance(node, ast.Import)}
    assert {module.partition(".")[0] for module in imported} <= sys.stdlib_module_names
