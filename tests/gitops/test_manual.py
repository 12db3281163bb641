"""The guides' TOML, and the scripts of their GitHub Actions jobs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

GUIDES = Path(__file__).parents[2] / "docs" / "guides"


def block(guide, language):
    text = (GUIDES / f"{guide}.md").read_text(encoding="utf-8")
    return re.search(rf"^```{language}\n(.*?)^```", text, re.S | re.M)[1]


def run_last_step(project, guide, job):
    """The exit code of a job's last step, and what it wrote on the summary page."""
    step = yaml.safe_load(block(guide, "yaml"))["jobs"][job]["steps"][-1]
    assert step["shell"] == "bash"  # which GitHub runs with -eo pipefail
    summary = project.folder.parent / "summary.md"
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    settings = {"ACTION": "plan", "GITHUB_STEP_SUMMARY": str(summary), "PATH": path}
    result = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", step["run"]],
        cwd=project.folder.parent,
        env=project.environment | settings,
        capture_output=True,
    )
    return result.returncode, summary.read_text()


def test_the_settings_sample_applies(applied, server):
    server.workflow(str, name="Refunds")
    applied.write({"agent.toml": block("keep-an-agent-in-git", "toml")})
    assert [one.name for one in applied.apply()] == ["model_config", "Refund an order", "prompt.md"]


@pytest.mark.parametrize(("prompt", "exit_code"), [("Hello.", 0), ("", 2)])
def test_the_plan_job_fills_the_summary_and_keeps_the_exit_code(project, prompt, exit_code):
    project.write({"prompt.md": prompt})
    code, summary = run_last_step(project, "keep-an-agent-in-git", "staging")
    assert (code, "+Hello." in summary) == (exit_code, exit_code == 0)


def test_the_eval_job_fails_on_a_regression_and_shows_it(applied, server):
    server.reply(lambda text, prompt: "Five working days." if "brief" in prompt else "No idea.")
    applied.write({"prompt.md": "Worse.", "golden.toml": block("test-a-prompt", "toml")})
    code, summary = run_last_step(applied, "test-a-prompt", "eval")
    assert (code, "How long does a refund take?" in summary) == (1, True)
