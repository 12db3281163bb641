"""The GitHub Actions workflows in the manual, checked by actionlint, which must be on PATH."""

import re
import subprocess
from pathlib import Path

import pytest

GUIDES = Path(__file__).parents[2] / "docs" / "guides"


def actionlint(workflow):
    return subprocess.run(["actionlint", "-"], input=workflow, capture_output=True, text=True)


@pytest.mark.parametrize("guide", ["keep-an-agent-in-git.md", "test-a-prompt.md"])
def test_the_workflow_is_valid(guide):
    text = (GUIDES / guide).read_text(encoding="utf-8")
    (workflow,) = re.findall(r"^```yaml\n(.*?)^```", text, re.S | re.M)
    result = actionlint(workflow)
    assert result.returncode == 0, result.stdout + result.stderr
    assert actionlint(workflow.replace("github.ref", "github.reference")).returncode == 1
