"""A rule that names a known tool works in any spelling, or is refused before the CLI starts."""

import re

import pytest

from nexus.cortex import Allow, CortexError, Deny, HookMatcher
from tests.cortex.helpers import allowed, recording, sync_only

BUILT_IN = """
    Read Write Edit Glob Grep Bash BashOutput KillShell RunSubagent AskUserQuestion Review WebSearch
    WebFetch SnowflakeSqlExecute SnowflakeObjectSearch SnowflakeProductDocs ReflectSemanticModel
    SnowflakeMultiCortexAnalyst DataDiff NotebookExecute NotebookEdit EnterPlanMode ExitPlanMode
    Memory
"""
SQL_NAMES = ["SQL", "sql_execute", "snowflake_sql_execute", "SnowflakeSqlExecute"]
TOOLS = ["Bash", "bash_output", "Write", "web_search", "WebFetch", "mcp__my-db__getRow", "new_tool"]
# Each matcher, and the tools that it must select.
CASES = {
    **dict.fromkeys([None, "", " * ", ".*", "Read, *"], TOOLS),
    **{matcher: ["Bash"] for matcher in ["Bash", " BASH\n", "^Bash$", "(?i)bash"]},
    **{matcher: ["web_search"] for matcher in ["WebSearch", "Web Search", ".*Search"]},
    **{matcher: ["web_search", "WebFetch"] for matcher in ["Web(Search , Fetch)", "web_.*"]},
    **{matcher: ["Bash", "Write"] for matcher in ["Bash | Write,", "(Bash, Write)"]},
    r"\A(?P<tool>Write|Edit)\Z": ["Write"],
    "Web[S|F][a-z]*": ["web_search", "WebFetch"],
    "Bash(Output)?": ["Bash", "bash_output"],
    "[A-C][a-z]{2,3}": ["Bash"],
    r"(?!Bash|WebSearch|mcp__|new_tool)\w*": ["Write", "WebFetch"],
    "(?!Bash)mcp__.*": ["mcp__my-db__getRow"],
    "MCP__my-DB__(getrow|other)": ["mcp__my-db__getRow"],
    "mcp__my-db__get(?:Row|Table)": ["mcp__my-db__getRow"],
    **{matcher: ["mcp__my-db__getRow"] for matcher in ["mcp__my-db", "(a|MCP__my-db__)"]},
    "NewTool": ["new_tool"],
    **{matcher: [] for matcher in ["Web", "mcp__my", "mcp__my-db__get", "getRow"]},
}


def forbidding(route, names):
    """Options under which every tool runs, except for a rule against `names`."""
    rule = {route: names}
    if route == "hooks":
        rule = {route: {"PreToolUse": [HookMatcher(", ".join(names), [lambda *_: Deny()])]}}
    return {"can_use_tool": lambda *_: Allow(), **rule}


def test_which_tools_match(cortex, cli):
    turn = cli.turn()
    for name in TOOLS:
        turn.use_tool(name)
    calls, matchers = recording(CASES, "tool_name")
    cortex.run(hooks={"PreToolUse": matchers})
    assert calls == CASES


@sync_only
def test_each_event_matches_its_own_field(cortex, cli):
    fields = {
        **dict.fromkeys(["PermissionRequest", "PostToolUse", "PostToolUseFailure"], "tool_name"),
        **dict.fromkeys(["SubagentStart", "SubagentStop"], "agent_type"),
        "Notification": "notification_type",
        "PreCompact": "trigger",
    }
    turn, calls, hooks = cli.turn(), {}, {}
    for event, field in fields.items():
        turn.hook(event, **{field: "auto"}).hook(event, **{field: "idle_prompt"})
        calls[event], hooks[event] = recording(["Auto", "IdlePrompt, manual", "manual"], field)
    cortex.run(hooks=hooks)
    for event in fields:
        assert list(calls[event].values()) == [["auto"], ["idle_prompt"], []], event


def test_a_call_without_a_name_is_denied(cortex, cli):
    cli.turn().hook("PreToolUse", tool_input={})
    cortex.run(hooks={"PreToolUse": [HookMatcher("Read", [lambda *_: Allow()])]})
    assert cli.answers[0]["response"]["hookSpecificOutput"]["permissionDecision"] == "deny"


@sync_only
@pytest.mark.parametrize("route", ["hooks", "disallowed_tools"])
@pytest.mark.parametrize("spell", [str.lower, lambda name: "_".join(name.upper())])
def test_every_built_in_tool_is_known_whatever_its_case_and_underscores(cortex, cli, route, spell):
    names, turn = BUILT_IN.split(), cli.turn().use_tool("NewTool")
    for name in names:
        turn.use_tool(name)
    cortex.run(**forbidding(route, list(map(spell, names))))
    assert allowed(cli) == [True] + [False] * len(names)


@pytest.mark.parametrize("route", ["hooks", "disallowed_tools"])
def test_each_name_of_the_sql_tool_covers_all(cortex, cli, route):
    turn = cli.turn()
    for name in SQL_NAMES:
        turn.use_tool(name, {"sql": "drop table orders"})
    for name in SQL_NAMES:
        cortex.run(**forbidding(route, [name]))
    assert allowed(cli) == [False] * 16


@sync_only
def test_allowed_tools_are_never_widened(cortex, cli):
    cli.turn().use_tool("sql_execute").use_tool("snowflake_sql_execute").use_tool("WebSearch")
    cortex.run(allowed_tools=["SQL", "sql_execute", "websearch"])
    assert allowed(cli) == [True, False, False]


@sync_only
def test_how_disallowed_tools_are_sent(cortex, cli):
    given = ["websearch, Bash(rm -rf, ls | Wc)|read", "NewTool Edit (*.PY),", "mcp__Db__getRow"]
    cortex.run(disallowed_tools=iter([*given, "Web Fetch\n", "SQL(drop *)"]))
    assert cli.launches[0]["arguments"][5::2] == [
        *("websearch", "web_search", "Bash(rm -rf, ls | Wc)", "bash(rm -rf, ls | Wc)", "read"),
        *("NewTool", "new_tool", "Edit(*.PY)", "edit(*.PY)", "mcp__Db__getRow"),
        *("WebFetch", "web_fetch", "SQL(drop *)", "sql(drop *)", "sql_execute(drop *)"),
        "snowflake_sql_execute(drop *)",
    ]


def test_a_pattern_in_disallowed_tools_starts_no_process(cortex, cli):
    patterns = ["Web*", "*", "mcp__db__.*", "mcp__db__*", "^Bash$", "[Bb]ash", "Web.+", "'Bash'"]
    patterns += ["Web(Search|Fetch)", "Bash(Output)?", "(Bash|Write)", "snowflake_%", "Bash:rm"]
    for pattern in patterns:
        with pytest.raises(CortexError, match=f"name of a tool.*{re.escape(repr(pattern))}"):
            cortex.run(disallowed_tools=[f"Read, {pattern}"])
    assert cli.launches == []


def test_a_useless_matcher_starts_no_process(cortex, cli):
    useless = {
        "no valid": ["*.py", "a**", "[z-a]", r"\p{L}", "a\\", "[a-", "a{99999999999}"],
        "balanced brackets": ["(", "Bash)"],
        "can never match": [
            *("Bash Write", "Bash;Write", "/Bash/", "'Bash'", " ", ",", "(?=Bash)"),
            *("snowflake_%", "{Bash,Write}", "[Bash, Write]", "!Read", r"Web\*", "\ufeffBash"),
        ],
        "not see the input": [
            *("bash(rm)", "Bash (git:*)", "Bash(rm|mv)", "Write, Read(.env)", "Bash(rm.*)|Write"),
            *("SQL(drop)", "Bash.*rm", r"Bash\(rm\)", "Bash:rm", "mcp__db__query(drop)"),
            *("(?i)bash(rm)", "(Read|Bash(rm))", "^(?:Write|SQL(drop))$"),
            *("mcp__db__query(drop|alter)", "mcp__db__run_query(drop.*, alter.*)"),
        ],
        r'write "\.\*"': ["Web*", "mcp*", "Bash*", "mcp__db__*", "mcp__*__x", "Read, (s3*|a)"],
    }
    for complaint, matchers in useless.items():
        for matcher in matchers:
            with pytest.raises(CortexError, match=complaint):
                cortex.run(hooks={"PreToolUse": [HookMatcher(matcher, [print])]})
    with pytest.raises(CortexError, match="has no hooks"):
        cortex.run(hooks={"PreToolUse": [HookMatcher("Bash")]})
    assert cli.launches == []
