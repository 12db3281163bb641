"""The CLI reads a matcher as JavaScript, so Node must select the same tools as the stand-in."""

import json
import subprocess

from nexus import cortex
from nexus.testing import ScriptedCortex
from tests.cortex.helpers import MATCHER_CASES, TOOL_NAMES

RUNTIME_IDS = ["bash", "bash_output", "write", "web_search", "web_fetch", "mcp__my-db__getRow"]
SELECT = """
const [patterns, ids] = JSON.parse(process.argv[1]);
const fits = (pattern) => ids.map((id) => pattern === null || new RegExp(`^${pattern}$`).test(id));
console.log(JSON.stringify(patterns.map(fits)));
"""


def test_node_selects_the_intended_tools():
    with ScriptedCortex() as cli:
        matchers = [cortex.HookMatcher(matcher, [print]) for matcher in MATCHER_CASES]
        cortex.run("Hi", cli_path=cli.path, hooks={"PreToolUse": matchers})
        patterns = [entry["matcher"] for entry in cli.requests[0]["hooks"]["PreToolUse"]]
    output = subprocess.check_output(["node", "-e", SELECT, json.dumps([patterns, RUNTIME_IDS])])
    expected = [[name in names for name in TOOL_NAMES] for names in MATCHER_CASES.values()]
    assert json.loads(output) == expected
