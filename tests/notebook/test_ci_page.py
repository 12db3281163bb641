"""docs/ci.md against the code."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_table_has_every_waiter_and_the_method_that_it_polls():
    page = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"\| `(\w+)\.(wait\w*)` \| `(\w+)` \|", page))
    generated = {
        (module.stem, *found)
        for module in (ROOT / "nexus" / "resources").glob("*.py")
        for found in re.findall(
            r"def (wait\w*)\(.*?Polls\s+`(\w+)`", module.read_text("utf-8"), re.S
        )
    }
    assert listed == generated != set()
