"""The manual's code runs, and its links and commands lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MANUAL = sorted({*ROOT.glob("docs/**/*.md")} - {*ROOT.glob("docs/reference/api/*")})
PAGES = [ROOT / "README.md", *MANUAL]
BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# One namespace and one loop for all the blocks of a page, which may use `await` at top level.
RUNNER = """
import ast, asyncio, inspect

with asyncio.Runner() as runner:
    for block in {blocks!r}:
        code = compile(block, {path!r}, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if inspect.iscoroutine(result := eval(code, globals())):
            runner.run(result)
"""


def blocks_of(page):
    """Each block, padded so that a traceback shows the page's own line numbers."""
    text = page.read_text(encoding="utf-8")
    return ["\n" * text.count("\n", 0, block.start(1)) + block[1] for block in BLOCK.finditer(text)]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda p: p.name)
def test_the_code_runs(page, server, tmp_path):
    environment = {
        **os.environ,
        "NEXUS_API_KEY": server.api_key,
        "NEXUS_BASE_URL": server.url,
        "NEXUS_DEPLOYMENT_ID": server.deployment_id,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    blocks = blocks_of(page)
    (tmp_path / "page.py").write_text(RUNNER.format(blocks=blocks, path=str(page)), "utf-8")
    # A page that defines tests runs under pytest, with the fixtures that users get.
    tests = len(re.findall(r"^def test_", "".join(blocks), re.MULTILINE))
    command = [
        sys.executable,
        *(["-m", "pytest", "-p", "nexus_pytest"] if tests else []),
        "page.py",
    ]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert not tests or f" {tests} passed" in run.stdout


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8").lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"(?:^|`)make (?:-s )?([a-z-]+)", text, re.MULTILINE)) <= set(targets)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page for page in MANUAL if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []
