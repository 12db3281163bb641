"""The spec against the package that it comes from, and the pipeline's refusals."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from interop.differential.official import ROUTES

INTEROP = Path(__file__).parents[1]
OPENAPI = INTEROP.parent / "openapi"
PACKAGE = INTEROP / "node_modules/@agent-nexus/sdk"


def test_the_spec_holds_every_route_of_the_manifest():
    paths = json.loads((OPENAPI / "nexus.json").read_bytes())["paths"]
    ours = {
        (verb.upper(), re.sub(r"{\w+}", "*", path), operation["operationId"])
        for path, operations in paths.items()
        for verb, operation in operations.items()
        if not any(method.get("unpinned") for method in operation["x-methods"])
    }
    theirs = {(each["method"], re.sub(r":\w+", "*", each["path"]), each["name"]) for each in ROUTES}
    assert ours == theirs
    assert len(ours) == 489


def test_these_tests_and_the_pipeline_pin_the_same_releases():
    here, there = (
        json.loads((folder / "package.json").read_bytes())["devDependencies"]
        for folder in (INTEROP, OPENAPI / "derive")
    )
    assert there.items() <= here.items()


def runs_of_six(text):
    words = re.findall(r"[a-z0-9']+", text.lower())
    return {" ".join(words[start : start + 6]) for start in range(len(words) - 5)}


def test_our_summaries_share_no_six_words_with_the_package():
    texts = [PACKAGE / "README.md", *PACKAGE.glob("dist/**/*.d.ts")]
    theirs = runs_of_six(" ".join(path.read_text("utf-8") for path in texts))
    spec = (OPENAPI / "nexus.json").read_text("utf-8")
    lines = re.findall(r'"(?:summary|warning|description)": "(.*)"', spec)
    assert len(lines) > 475
    assert {run for line in lines for run in runs_of_six(line)} & theirs == set()


@pytest.fixture
def derive(tmp_path):
    """Runs a copy of the pipeline, after one replacement in a file of its overlay."""
    skipped = shutil.ignore_patterns("node_modules", "nexus.json")
    shutil.copytree(OPENAPI, tmp_path, ignore=skipped, dirs_exist_ok=True)
    (tmp_path / "node_modules").symlink_to(INTEROP / "node_modules")

    def derive(group="agents", old="", new=""):
        overlay = tmp_path / f"overlay/{group}.yaml"
        overlay.write_text(overlay.read_text("utf-8").replace(old, new), "utf-8")
        return subprocess.run(["node", tmp_path / "derive/main.js"], capture_output=True, text=True)

    return derive


def test_the_pipeline_gives_the_committed_bytes(derive, tmp_path):
    assert derive().stderr == ""
    assert (tmp_path / "nexus.json").read_bytes() == (OPENAPI / "nexus.json").read_bytes()


@pytest.mark.parametrize(
    ("group", "old", "new", "complaint"),
    [
        ("agents", "  duplicate:", "  clone:", "lacks agents > methods > duplicate > summary"),
        ("agents", "methods:", "methods:\n  clone: Copy.", "clone > summary is not used"),
        ("agents", "warning:", "warnign:", "warnign is not used"),
        ("deployments", "leftOut:", "summary:", "deployments.duplicate: its route is not in"),
        ("tracks", "TrackRollup.byKind", "Gone.byKind", "whether TrackRollup.byKind is an integer"),
        ("common", "PromptEvalCase:", "Gone:", "lacks types > PromptEvalCase"),
        ("workspaces", "references:", "links:", "the manifest adds references"),
        ("descriptions/mcp_servers", "toolCounts:", "counts:", "counts is not used"),
        ("examples/agents", "agents.get:", "agents.fetch:", "agents.fetch, but no such method"),
        ("additions/mcp_servers", "GET /mcp-servers:", "GET /agents:", "now has GET /agents"),
    ],
)
def test_the_pipeline_refuses_an_overlay_that_does_not_fit(
    derive, tmp_path, group, old, new, complaint
):
    run = derive(group, old, new)
    assert run.returncode == 1
    assert complaint in run.stderr
    assert not (tmp_path / "nexus.json").exists()
