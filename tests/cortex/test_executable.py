"""The CLI's version is checked when it matters, and a Windows launcher is never run."""

import pytest

from nexus.cortex import CortexError, HookMatcher, create_sdk_mcp_server
from nexus.testing import ScriptedCortex
from tests.cortex.helpers import assert_ended, sync_only

HOOKS = {"hooks": {"Stop": [HookMatcher(hooks=[lambda *_: None])]}}
OWN_SERVER = {"own": create_sdk_mcp_server("own")}


@pytest.mark.parametrize(
    ("options", "too_old", "enough"),
    [
        ({"can_use_tool": print}, "1.0.34", "1.0.35"),
        ({"disallowed_tools": ["Bash"]}, "1.0.9", "1.0.35"),
        ({**HOOKS, "can_use_tool": print}, "1.0.76", "1.0.77"),
        ({"mcp_servers": OWN_SERVER}, "1.0.76", "1.0.77"),
        ({"only_explicit_plugins": True}, "1.1.86", "1.1.87"),
        ({"only_explicit_skills": True}, "1.0.100", "1.1.87"),
    ],
    ids=lambda value: ",".join(value) if isinstance(value, dict) else value,
)
@sync_only
def test_a_cli_that_is_too_old_is_refused(cortex, options, too_old, enough):
    with ScriptedCortex(version=f"{too_old}+build.7") as cli:
        for start in (cortex.run, cortex.messages, cortex.session):
            with pytest.raises(CortexError, match=f"version {too_old}, .* {enough} or newer"):
                start(cli_path=cli.path, **options)
        assert cli.launches == []
    with ScriptedCortex(version=enough) as cli:
        assert cortex.run(cli_path=cli.path, **options).result == "You said: Hi"


def test_the_version_is_asked_only_when_needed_and_only_once(cortex, wrap, tmp_path):
    asked = tmp_path / "asked"
    path = wrap("play", version=f"echo Asked >> {asked}; echo Cortex Code v1.0.1")
    unneeded = {"hooks": {"Stop": []}, "disallowed_tools": [], "only_explicit_skills": False}
    session = cortex.session(cli_path=path, mcp_servers={"db": {"command": "db"}}, **unneeded)
    assert not asked.exists()
    for _ in range(2):
        with pytest.raises(CortexError, match="too old for in-process tools"):
            session.set_mcp_servers(OWN_SERVER)
    assert (asked.read_text(), session.ask("Hi").result) == ("Asked\n", "You said: Hi")


@pytest.mark.parametrize("version", ["echo Cortex Code v0.26.1", "echo Usage; exit 2", "exec yes"])
@sync_only
def test_a_development_or_unknown_version_passes(cortex, wrap, version):
    assert cortex.run(cli_path=wrap("play", version), **HOOKS).result == "You said: Hi"


@sync_only
def test_a_notice_about_an_update_is_not_the_version(cortex, wrap):
    version = r"echo Cortex Code v2.0.0 is out >&2; printf 'Cortex Code v1.0.1\r\n'"
    with pytest.raises(CortexError, match=r"version 1\.0\.1"):
        cortex.run(cli_path=wrap("play", version), **HOOKS)


def test_a_version_command_that_hangs_is_ended(cortex, wrap, tmp_path, monkeypatch):
    monkeypatch.setattr("nexus.cortex._process.version._TIMEOUT", 0.1)
    (tmp_path / "pids").touch()
    path = wrap("play", version=f"sleep 600 & echo $$ $! > {tmp_path}/pids; wait")
    assert cortex.run(cli_path=path, **HOOKS).result == "You said: Hi"
    assert_ended((tmp_path / "pids").read_text().split())


@pytest.fixture
def launcher(cli, tmp_path):
    """Writes a batch file where the installer puts it. `{home}` is the place of cortex.exe."""
    (home := tmp_path / "Zoë (x)").mkdir()
    (home / "cortex.exe").symlink_to(cli.path)
    (directory := tmp_path / "cortex" / "bin").mkdir(parents=True)

    def write(text, name="cortex.cmd"):
        (directory / name).write_bytes(text.format(home=home).encode())
        return directory / name

    return write


@pytest.mark.parametrize(
    "text",
    [
        '@"{home}\\cortex.exe" %*',
        '\ufeff@"{home}/cortex.exe" %*\r\n\r\n',
        '@"%~dp0..\\..\\Zoë (x)\\cortex.exe" %*\r\n',
        '@"%LocalAppData%\\Zoë (x)\\cortex.exe" %*\r\n',
    ],
)
@sync_only
def test_the_installers_launcher_is_found_and_its_exe_is_run(cortex, launcher, tmp_path, text):
    launcher(text)
    result = cortex.run(cli_path=None, env={"LOCALAPPDATA": str(tmp_path)}, **HOOKS)
    assert result.result == "You said: Hi"


@pytest.mark.parametrize("name", ["cortex.cmd", "CORTEX.BAT", "cortex.cmd. "])
@sync_only
def test_a_batch_file_that_does_more_is_refused(cortex, cli, launcher, name):
    line = '@"{home}/cortex.exe" %*'
    for text in (f"@set A=1\r\n{line}", f"{line} & echo", f"{line}\n{line}", "node cli.js %*", ""):
        with pytest.raises(CortexError, match="is a batch file that does more"):
            cortex.run(cli_path=launcher(text, name))
    with pytest.raises(CortexError, match=r"not found: .*gone\.exe"):
        cortex.run(cli_path=launcher('@"{home}/gone.exe" %*', name))
    assert cli.launches == []
