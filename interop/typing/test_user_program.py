"""A type checker sees real types in users' programs, and flags their mistakes."""

import subprocess
import sys
from pathlib import Path

from tests.support.spec import ROOT


def test_mypy_strict_sees_the_types_and_flags_each_mistake():
    programs = [Path(__file__).with_name(name) for name in ("program.py", "cortex_program.py")]
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", *programs]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
