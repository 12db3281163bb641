"""A CI step that has the agent review a folder of SQL files, which are all that it can read.

This runs on the scripted stand-in. Leave out `cli_path` to use the real CLI. It needs pydantic.
"""

import tempfile
from pathlib import Path

from pydantic import BaseModel

from nexus import cortex
from nexus.testing import ScriptedCortex


class Finding(BaseModel):
    file: str
    line: int
    problem: str


class Review(BaseModel):
    findings: list[Finding]


def review(folder: Path, cli_path: Path | None = None) -> Review:
    folder = folder.resolve(strict=True)
    files = sorted(folder.rglob("*.sql"))

    def read_only(
        hook_input: cortex.PreToolUseHookInput, tool_use_id: str | None, context: cortex.HookContext
    ) -> cortex.HookOutput:
        tool_input = hook_input["tool_input"]
        if hook_input["tool_name"].lower() == "read":
            path = (folder / tool_input["file_path"]).resolve(strict=True)
            if path in files:
                return cortex.Allow(updated_input={**tool_input, "file_path": str(path)})
        return cortex.Deny("This review may only read the listed SQL files.")

    return cortex.run(
        "Review these SQL files for bugs:\n" + "\n".join(map(str, files)),
        output_type=Review,
        timeout=600,
        cwd=folder,
        hooks={"PreToolUse": [cortex.HookMatcher(hooks=[read_only])]},
        setting_sources=[],
        no_mcp=True,
        cli_path=cli_path,
    ).output


def main() -> None:
    with ScriptedCortex() as cli, tempfile.TemporaryDirectory() as folder:
        Path(folder, "orders.sql").write_text("select * from orders where status = null")
        turn = cli.turn().use_tool("Read", {"file_path": "orders.sql"})
        finding = {"file": "orders.sql", "line": 1, "problem": "`= null` is never true."}
        turn.result(structured_output={"findings": [finding]})

        for each in review(Path(folder), cli.path).findings:
            print(f"{each.file}:{each.line}: {each.problem}")


if __name__ == "__main__":
    main()
