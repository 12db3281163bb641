"""Each example of the vendor's TypeScript reference, in Python; and this project's examples."""

import importlib
import json
import runpy
from pathlib import Path

import pytest

from nexus.cortex import Allow, CortexError, Deny, HookMatcher, run
from tests.cortex.helpers import allowed, results

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_query(cortex, cli, tmp_path, capsys):
    cli.turn().think("Where is it?").say("Fixed.")
    for message in cortex.query("Fix the bug in utils.py", cwd=tmp_path):
        if message.type == "assistant":
            for block in message.content:
                if block.type == "text":
                    print(block.text)
        if message.type == "result":
            print("Done:", message.subtype)
    assert capsys.readouterr().out == "Fixed.\nDone: success\n"


def test_session(cortex, cli):
    cli.turn().use_tool("Bash", {"command": "ls"})
    session = cortex.session(
        cwd=Path.cwd(),
        model="claude-sonnet-4-6",
        permission_mode="bypassPermissions",
        allow_dangerously_skip_permissions=True,
    )
    for prompt in ("What files are here?", "Now refactor the main function"):
        session.send(prompt)
        for event in session.stream():
            if event.type == "result":
                break
    session.close()
    assert event.result == "You said: Now refactor the main function"
    assert cli.tool_calls[0].allowed


def test_can_use_tool(cortex, cli):
    def decide(tool_name, tool_input, context):
        if tool_name == "Write" and str(tool_input.get("resource")).endswith(".env"):
            return Deny(message="Not that file")
        return Allow()

    cli.turn().use_tool("Write", {"resource": ".env"}).use_tool("Write", {"resource": "a.py"})
    session = cortex.session(cwd=Path.cwd(), can_use_tool=decide)
    session.send("Go")
    *_, result = session.stream()
    assert [call.allowed for call in cli.tool_calls] == [False, True]
    assert result.permission_denials[0]["tool_input"] == {"resource": ".env"}


def test_system_prompts(cortex, cli):
    cortex.session(cwd=Path.cwd(), system_prompt="You review code.")
    cortex.session(cwd=Path.cwd(), system_prompt={"type": "preset", "append": "Write tests."})
    replaced, extended = cli.requests
    assert (replaced["systemPrompt"], "appendSystemPrompt" in replaced) == (
        "You review code.",
        False,
    )
    assert (extended["appendSystemPrompt"], "systemPrompt" in extended) == ("Write tests.", False)


def test_hooks(cortex, cli, capsys):
    def report(hook_input, tool_use_id, context):
        print("File written:", hook_input["tool_input"].get("file_path"))
        return {"continue": True}

    cli.turn().use_tool("Read", {"file_path": "a.py"}).use_tool("Write", {"file_path": "b.py"})
    hooks = {"PostToolUse": [HookMatcher(matcher="Write", hooks=[report])]}
    session = cortex.session(cwd=Path.cwd(), hooks=hooks, allowed_tools=["read", "write"])
    session.send("Go")
    assert results(session.stream()) == [""]
    assert capsys.readouterr().out == "File written: b.py\n"


def test_structured_output(cortex, cli):
    summary = {"languages": ["Python"], "file_count": 3, "summary": "Small"}
    schema = {
        "type": "object",
        "properties": {
            "languages": {"type": "array", "items": {"type": "string"}},
            "file_count": {"type": "number"},
            "summary": {"type": "string"},
        },
        "required": ["languages", "file_count", "summary"],
    }
    cli.turn().say(json.dumps(summary))
    *_, result = cortex.query("Sum up", output_format={"type": "json_schema", "schema": schema})
    assert (result.subtype, result.structured_output) == ("success", summary)


def test_error_handling(cortex, cli, capsys):
    cli.turn().result("error_max_turns", errors=["One", "Two"])
    for cli_path in (cli.path, "/no/cortex"):
        try:
            for message in cortex.query("...", cwd=".", cli_path=cli_path):
                if message.type == "result" and message.is_error:
                    print("Agent error:", ", ".join(message.errors))
        except CortexError as error:
            print("SDK error:", error)
    assert capsys.readouterr().out.startswith(
        "Agent error: One, Two\nSDK error: The Cortex Code CLI was not found: /no/cortex."
    )


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("cortex_guard", "denied: Write .env"),
        ("cortex_async", "Order 1042 has shipped."),
        ("cortex_review", "orders.sql:1: `= null`"),
    ],
)
def test_examples(name, line, capsys):
    runpy.run_path(EXAMPLES / f"{name}.py", run_name="__main__")
    assert line in capsys.readouterr().out


@pytest.mark.parametrize("name", ["cortex_guard", "cortex_review"])
def test_the_guards_of_the_examples_hold(cli, tmp_path, monkeypatch, name):
    (project := tmp_path / "project").mkdir()
    (project / "a.sql").touch()
    (project / "link.sql").symlink_to(tmp_path / "secret.sql")
    monkeypatch.chdir(project)
    turn = cli.turn().use_tool("read", {"file_path": "a.sql"})
    for path in ("~/.snowflake/connections.toml", "../a.sql", "/etc/passwd", "link.sql", ".env", 5):
        turn.use_tool("Read", {"file_path": path})
    for tool in ("Bash", "SQL", "sql_execute", "web_fetch", "Grep", "mcp__fs__read", "NewTool"):
        turn.use_tool(tool, {"file_path": "a.sql", "command": "cd app && make deploy"})
    turn.say('{"findings": []}')
    example = importlib.import_module(f"examples.{name}")
    if name == "cortex_review":
        example.review(project, cli.path)
    else:
        hooks = {"PreToolUse": [HookMatcher(hooks=[example.project_files_only])]}
        run("Go", hooks=hooks, cli_path=cli.path)
    assert allowed(cli) == [True] + [False] * 13
