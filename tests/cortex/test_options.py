"""Each option reaches the CLI by the right route, and a bad one is refused before any process."""

import json
import os
import pwd
import tempfile
import uuid
from pathlib import Path

import psutil
import pytest

from nexus.cortex import Allow, CortexError, HookMatcher, Options
from tests.cortex.helpers import of_type, results, sync_only

ALWAYS = ["--output-format", "stream-json", "--input-format", "stream-json"]
FEATURES = "CORTEX_CODE_EXPERIMENTAL_FEATURES"
SAFETY = "allow_dangerously_skip_permissions"


def flags(cli):
    """The stand-in's arguments as sorted (flag, value, ...) tuples, less the constant ones."""
    arguments = cli.launches[-1]["arguments"]
    assert arguments[:4] == ALWAYS
    groups = []
    for word in arguments[4:]:
        groups.append((word,) if word.startswith("--") else (*groups.pop(), word))
    return sorted(groups)


@sync_only
def test_defaults_and_none_send_nothing(cortex, cli):
    cortex.messages(**dict.fromkeys(Options.__annotations__.keys() - {"cli_path"}))
    cortex.messages(permission_mode="default", continue_=False, **{SAFETY: True})
    assert [launch["arguments"] for launch in cli.launches] == [ALWAYS, ALWAYS]
    assert cli.requests == [{"subtype": "initialize", "hooks": None}] * 2


@sync_only
def test_flags(cortex, cli, tmp_path):
    schema, identity = {"type": "object", "title": "é; $(x)"}, uuid.UUID(int=7)
    cortex.messages(
        model="auto",
        connection="my connection; echo $HOME",
        profile="p",
        resume="old\n",
        resume_session_at="m1",
        session_id=identity,
        max_turns=3,
        effort="xhigh",
        continue_=True,
        fork_session=True,
        no_mcp=True,
        include_partial_messages=True,
        snowflake_sandbox=True,
        only_explicit_plugins=True,
        only_explicit_skills=True,
        allowed_tools=["Read", "Bash(git log:*)"],
        disallowed_tools=("Write",),
        additional_directories=["/a", Path("b"), "~/c"],
        plugins=["/p", {"type": "local", "path": Path("/q")}],
        permission_prompt_tool_name="mcp__ask",
        setting_sources=["user", "project", "local"],
        output_format={"type": "json_schema", "schema": schema},
        extra_args={"k": "v", "f": None, "--typed": "w"},
    )
    assert flags(cli) == sorted(
        [
            ("--model", "auto"),
            ("--connection", "my connection; echo $HOME"),
            ("--profile", "p"),
            ("--resume", "old"),
            ("--resume-session-at", "m1"),
            ("--session-id", str(identity)),
            ("--max-turns", "3"),
            ("--effort", "xhigh"),
            ("--continue",),
            ("--fork-session",),
            ("--no-mcp",),
            ("--include-partial-messages",),
            ("--snowflake-sandbox",),
            ("--allowed-tools", "Read"),
            ("--allowed-tools", "Bash(git log:*)"),
            ("--disallowed-tools", "Write"),
            ("--disallowed-tools", "write"),
            ("--only-explicit-plugins",),
            ("--only-explicit-skills",),
            ("--add-dir", "/a"),
            ("--add-dir", "b"),
            ("--add-dir", f"{tmp_path}/c"),
            ("--plugin-dir", "/p"),
            ("--plugin-dir", "/q"),
            ("--permission-prompt-tool", "mcp__ask"),
            ("--setting-sources", "user,project,local"),
            ("--json-schema", json.dumps(schema, separators=(",", ":"))),
            ("--k", "v"),
            ("--f",),
            ("--typed", "w"),
        ]
    )
    assert cli.requests[0]["settingSources"] == ["user", "project", "local"]


@pytest.mark.parametrize(
    ("mode", "flag"),
    [
        ("plan", "--plan"),
        ("autoAcceptPlans", "--auto-accept-plans"),
        ("bypassPermissions", "--dangerously-allow-all-tool-calls"),
    ],
)
@sync_only
def test_permission_modes(cortex, cli, mode, flag):
    cortex.messages(permission_mode=mode, **{SAFETY: mode == "bypassPermissions"})
    assert flags(cli) == [(flag,)]


@sync_only
def test_handshake(cortex, cli):
    agents = {"critic": {"description": "d", "prompt": "p", "tools": ["Read"], "model": "auto"}}
    cortex.messages(
        can_use_tool=lambda *_: Allow(),
        system_prompt="Whole",
        append_system_prompt="More",
        setting_sources=[],
        agents=agents,
        hooks={
            "PreToolUse": [
                HookMatcher("a|b", [print, print], timeout=5),
                HookMatcher(hooks=[print]),
            ],
            "Stop": [HookMatcher(hooks=[print], timeout=5)],
        },
    )
    assert flags(cli) == [("--permission-prompt-tool", "stdio"), ("--setting-sources", "")]
    assert cli.requests[0] == {
        "subtype": "initialize",
        "sdkManagedPermissions": True,
        "systemPrompt": "Whole",
        "appendSystemPrompt": "More",
        "settingSources": [],
        "agents": agents,
        "hooks": {
            "PreToolUse": [
                {"matcher": None, "hookCallbackIds": ["hook_0", "hook_1"], "timeout": 35},
                {"matcher": None, "hookCallbackIds": ["hook_2"], "timeout": 90},
            ],
            "Stop": [{"matcher": None, "hookCallbackIds": ["hook_3"], "timeout": 5}],
        },
    }


@sync_only
def test_a_presets_text_goes_before_the_appended_text(cortex, cli):
    cortex.messages(system_prompt={"type": "preset", "append": "One"}, append_system_prompt="Two")
    cortex.messages(system_prompt={"type": "preset"})
    bare = {"subtype": "initialize", "hooks": None}
    assert cli.requests == [bare | {"appendSystemPrompt": "One\nTwo"}, bare]


def test_env_is_added_to_the_environment(cortex, wrap, monkeypatch):
    for name in ("KEPT", "CHANGED", "REMOVED"):
        monkeypatch.setenv(name, "old")
    path = wrap('echo "$KEPT $CHANGED ${REMOVED-gone} $ENABLE_COCO_CNG_SANDBOX" >&2; play')
    env = {"CHANGED": "new", "REMOVED": None}
    [line] = of_type("stderr", cortex.messages(cli_path=path, env=env, snowflake_sandbox=True))
    assert line.data == "old new gone 1"
    assert os.environ["CHANGED"] == "old"


@sync_only
def test_cwd_and_max_subagent_depth_set_variables(cortex, tmp_path, monkeypatch):
    def variables(**options):
        session = cortex.session(**options)
        return psutil.Process(session.pid).environ()

    assert json.loads(variables(max_subagent_depth=1)[FEATURES]) == {"maxSubagentDepth": 1}
    monkeypatch.setenv(FEATURES, '{"other": true, "maxSubagentDepth": 1}')
    (link := tmp_path / "link").symlink_to(tmp_path)  # A shell would replace a wrong PWD itself.
    env = variables(max_subagent_depth=5, cwd=link)
    assert json.loads(env[FEATURES]) == {"other": True, "maxSubagentDepth": 5}
    assert env["PWD"] == str(link)


def test_relative_paths_mean_the_callers_directory(cortex, cli, wrap, tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path)
    query = cortex.query(cwd="project", cli_path=f"./{wrap('play').name}")
    monkeypatch.chdir("/")
    list(query)
    assert cli.launches[0]["cwd"] == str(tmp_path / "project")
    assert flags(cli) == [("--workdir", str(tmp_path / "project"))]


@sync_only
def test_where_the_cli_is_looked_for(cortex, cli, tmp_path, monkeypatch):
    def found_after_adding(place, **options):
        path = tmp_path / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\nexec {cli.path} {place} "$@"\n')
        path.chmod(0o755)
        cortex.messages(**{"cli_path": None, **options})
        return cli.launches[-1]["arguments"][0] == place

    with pytest.raises(CortexError, match=f"no `cortex` on PATH, and no {tmp_path}/.local/bin/"):
        cortex.messages(cli_path=None)
    assert found_after_adding(".local/bin/cortex")
    assert found_after_adding("bin/cortex")
    monkeypatch.setenv("CORTEX_CODE_CLI_PATH", "~/named\n")
    assert found_after_adding("named")
    assert found_after_adding("bin/other", cli_path="other")


def test_user(cortex):
    """As root this changes user and groups; as anyone else it can only name that user."""
    user = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "cli")
        path.write_text(f"#!/bin/sh\nPATH={os.defpath}\necho $(id -u) $(id -G) >&2\n")
        path.chmod(0o755)
        path.parent.chmod(0o755)
        with pytest.raises(CortexError) as caught:
            cortex.session(cli_path=path, user=user.pw_name)
    uid, *groups = map(int, caught.value.stderr.split())
    assert uid == user.pw_uid
    assert 0 not in groups


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"permission_mode": "yolo"}, "permission_mode must be one of default, plan"),
        ({"effort": "extreme"}, "effort must be one of minimal"),
        ({"allowed_tools": "Read"}, "allowed_tools must be a list"),
        ({"disallowed_tools": "Write"}, "disallowed_tools must be a list"),
        ({"additional_directories": Path("/a")}, "additional_directories must be a list"),
        ({"plugins": "/p"}, "plugins must be a list"),
        ({"plugins": [{"type": "git", "path": "/p"}]}, "Each of plugins must be a path"),
        ({"setting_sources": "user"}, "setting_sources must be a list"),
        ({"setting_sources": ["global"]}, "setting_sources must be one of"),
        ({"model": "--plan"}, 'model must not start with "-"'),
        ({"resume": " -x"}, 'resume must not start with "-"'),
        ({"resume": ""}, "resume is empty"),
        ({"allowed_tools": ["--plan"]}, 'allowed_tools must not start with "-"'),
        ({"additional_directories": [Path("-x")]}, 'must not start with "-"'),
        ({"extra_args": {"k": "--plan"}}, 'must not start with "-"'),
        ({"extra_args": {"k=v": None}}, "one flag's name"),
        ({"extra_args": {"output-format": "text"}}, "needs stream-json"),
        ({"model": "a\0b"}, "null byte"),
        ({"max_subagent_depth": 0}, "max_subagent_depth must be above zero"),
        ({"max_subagent_depth": 6}, "max_subagent_depth must be from 1 to 5"),
        ({"max_subagent_depth": 2, "env": {FEATURES: "[1]"}}, f"needs {FEATURES}"),
        ({"max_subagent_depth": 2, "env": {FEATURES: "on"}}, f"needs {FEATURES}"),
        ({"disallowed_tools": ["Bash, --plan"]}, 'must not start with "-"'),
        ({"disallowed_tools": ["Bash(rm"]}, "balanced brackets"),
        ({"disallowed_tools": ["(rm)"]}, "must be the name of a tool"),
        ({"disallowed_tools": [","]}, "disallowed_tools is empty"),
        ({"max_turns": -1}, "max_turns must be above zero"),
        ({"max_turns": True}, "max_turns must be a whole number"),
        ({"max_buffer_size": 0}, "max_buffer_size must be above zero"),
        ({"control_timeout": "5"}, "control_timeout must be a number"),
        ({"no_mcp": "false"}, "no_mcp must be True or False"),
        ({"env": {"PORT": 1}}, r"env\['PORT'\] must be a string"),
        ({"system_prompt": {"append": "x"}}, "system_prompt must be a string or"),
        ({"output_format": {"type": "object"}}, "output_format must be"),
        ({"mcp_servers": {"a": {"command": object()}}}, "mcp_servers cannot be sent as JSON"),
        ({"agents": {"a": {"prompt": "p"}}}, r"\['description'\] must be a string"),
        ({"hooks": {"PreTooluse": []}}, "A key of hooks must be one of PreToolUse"),
        ({"hooks": {"Stop": [print]}}, "must be a HookMatcher"),
        ({"hooks": {"Stop": [HookMatcher(hooks=print)]}}, "HookMatcher.hooks must be a list"),
        ({"hooks": {"Stop": [HookMatcher([print])]}}, "HookMatcher.matcher must be a string"),
        ({"can_use_tool": Allow()}, "can_use_tool must be a function"),
        ({"can_use_tool": print, "permission_prompt_tool_name": "x"}, "not both"),
        ({"can_use_tool": print, "extra_args": {"permission-prompt-tool": "x"}}, "not both"),
        ({"stderr": []}, "stderr must be a function"),
        ({"abort_event": True}, "abort_event must be an Event"),
        ({"user": "no such user"}, "no OS user 'no such user'"),
        ({"cwd": "/no/such/place"}, "cwd is not a directory: /no/such/place"),
        ({"cli_path": "/no/such/cli"}, "not found: /no/such/cli"),
        ({"cli_path": __file__}, f"Could not start {__file__}: .*Permission denied"),
        ({"permission_mode": "bypassPermissions"}, SAFETY),
        ({"permission_mode": "bypassPermissions", SAFETY: "false"}, SAFETY),
        ({"extra_args": {"dangerously-allow-all-tool-calls": None}}, SAFETY),
        ({"extra_args": {"--dangerously-allow-all-tool-calls=true": None}}, SAFETY),
        ({"extra_args": {"dangerouslyAllowAllToolCalls": "true"}}, SAFETY),
        ({"extra_args": {"x": "--dangerously-allow-all-tool-calls"}}, SAFETY),
        ({"extra_args": {"bypass": None}}, SAFETY),
        ({"extra_args": {"permission-mode": "bypassPermissions"}}, SAFETY),
        (
            {
                "agents": {
                    "a": {"description": "", "prompt": "", "permissionMode": "bypassPermissions"}
                }
            },
            SAFETY,
        ),
    ],
    ids=lambda value: ",".join(value) if isinstance(value, dict) else "",
)
@sync_only
def test_bad_options_start_no_process(cortex, cli, options, complaint):
    with pytest.raises(CortexError, match=complaint):
        cortex.session(**options)
    assert cli.launches == []


@sync_only
def test_the_safety_flag_permits_a_bypass_in_extra_args(cortex, cli):
    cortex.messages(extra_args={"dangerously-allow-all-tool-calls": None}, **{SAFETY: True})
    assert flags(cli) == [("--dangerously-allow-all-tool-calls",)]


def test_a_query_refuses_bad_options_too(cortex):
    for options, complaint in [({"effort": "extreme"}, "effort"), ({"cwd": "/no/place"}, "cwd")]:
        with pytest.raises(CortexError, match=complaint):
            cortex.messages(**options)


def test_a_misspelt_option_is_a_type_error(cortex):
    with pytest.raises(TypeError, match=r"'disallowedTools'\. Did you mean 'disallowed_tools'\?"):
        cortex.query(disallowedTools=["Bash"])


def test_an_endless_control_timeout(cortex):
    assert results(cortex.messages(control_timeout=float("inf"))) == ["You said: Hi"]
