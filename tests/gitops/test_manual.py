"""docs/ci.md against the code."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")


def test_the_table_has_every_waiter_and_the_method_that_it_polls():
    listed = set(re.findall(r"\| `(\w+)\.(wait\w*)` \| `(\w+)` \|", PAGE))
    generated = {
        (module.stem, *found)
        for module in (ROOT / "nexus" / "resources").glob("*.py")
        for found in re.findall(
            r"def (wait\w*)\(.*?Polls\s+`(\w+)`", module.read_text("utf-8"), re.S
        )
    }
    assert listed == generated != set()


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", PAGE, re.S | re.M)[1]


def test_the_settings_sample_applies(applied):
    applied.write({"agent.toml": block("toml")})
    assert [change.name for change in applied.apply()] == ["tags", "model_config"]


@pytest.mark.parametrize(("prompt", "exit_code"), [("Hello.", 0), ("", 2)])
def test_the_workflows_script_fills_the_summary_and_keeps_the_exit_code(project, prompt, exit_code):
    step = yaml.safe_load(block("yaml"))["jobs"]["agent"]["steps"][-1]
    assert step["shell"] == "bash"  # which GitHub runs with -eo pipefail
    project.write({"prompt.md": prompt})
    summary = project.folder.parent / "summary.md"
    script = 'nexus-gitops() { "$0" -m nexus.gitops "$@"; }\n' + step["run"]
    result = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script, sys.executable],
        cwd=project.folder.parent,
        env=project.environment | {"ACTION": "plan", "GITHUB_STEP_SUMMARY": str(summary)},
        capture_output=True,
    )
    assert result.returncode == exit_code
    assert ("+Hello." in summary.read_text()) == (exit_code == 0)
