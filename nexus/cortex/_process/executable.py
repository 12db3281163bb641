"""Finds the program to run.

Windows runs a batch file through cmd.exe, where an argument can break out of its quotes and become
a command. So we never run one. The vendor's installer creates a batch file that only passes its
arguments on to an .exe, and we run that .exe instead.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Mapping

from nexus.cortex._errors import CortexError

_LAUNCHER = re.compile(r'@?"([^"\r\n]+\.exe)"[ \t]+%\*', re.IGNORECASE)
_LONGEST_LAUNCHER = 1 << 16
_BATCH_ENCODING = "oem" if sys.platform == "win32" else "utf-8-sig"  # "oem" is what cmd.exe reads.


def find_cli(named: str | None, env: Mapping[str, str]) -> str:
    """The absolute path of the CLI. `named` is the path or name that the user gave, if any."""
    installed = [os.path.expanduser("~/.local/bin/cortex")]
    if "LOCALAPPDATA" in env:
        installed.append(os.path.join(env["LOCALAPPDATA"], "cortex", "bin", "cortex.cmd"))
    on_path = shutil.which(named or "cortex", path=env.get("PATH", os.defpath))
    cli = on_path or named or next(filter(os.path.exists, installed), None)
    if cli is None:
        raise _not_found(f"no `cortex` on PATH, and no {' or '.join(installed)}")
    cli = os.path.abspath(cli)
    if cli.lower().rstrip(". ").endswith((".cmd", ".bat")):  # Windows ignores those characters.
        cli = _target_of_launcher(cli, env)
    if not os.path.exists(cli):
        raise _not_found(cli)
    return cli


def _not_found(where: str) -> CortexError:
    return CortexError(
        f"The Cortex Code CLI was not found: {where}. "
        "Install it, or set cli_path or CORTEX_CODE_CLI_PATH."
    )


def _target_of_launcher(path: str, env: Mapping[str, str]) -> str:
    try:
        with open(path, encoding=_BATCH_ENCODING, errors="replace") as file:
            content = file.read(_LONGEST_LAUNCHER + 1)
    except OSError as error:
        raise CortexError(
            f"{path} is a batch file that cannot be read: {error.strerror}."
        ) from None
    launcher = _LAUNCHER.fullmatch(content.strip())
    if launcher is None or len(content) > _LONGEST_LAUNCHER:
        raise CortexError(
            f"{path} is a batch file that does more than start an .exe, which is unsafe to run. "
            "Set cli_path to the .exe."
        )
    directory = os.path.dirname(path)
    variables = {name.upper(): value for name, value in env.items()}

    def expand(variable: re.Match[str]) -> str:
        if variable[1] is None:  # `%~dp0` is the directory of the batch file.
            return directory + os.sep
        return variables.get(variable[1].upper(), variable[0])

    target = re.sub(r"%~dp0|%(\w+)%", expand, launcher[1]).replace("\\", os.sep)
    return os.path.normpath(os.path.join(directory, target))
