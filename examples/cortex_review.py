"""A CI step that asks the agent for a code review, and gets the findings as Python objects.

This runs on the scripted stand-in. Leave out `cli_path` to use the real CLI. It needs pydantic.
"""

from pydantic import BaseModel

from nexus import cortex
from nexus.testing import ScriptedCortex


class Finding(BaseModel):
    file: str
    line: int
    problem: str


class Review(BaseModel):
    findings: list[Finding]


def read_only(
    hook_input: cortex.PreToolUseHookInput, tool_use_id: str | None, context: cortex.HookContext
) -> cortex.HookOutput:
    if hook_input["tool_name"].lower() in ("read", "grep", "glob"):
        return cortex.Allow()
    return cortex.Deny("A review may only read files.")


def main() -> None:
    with ScriptedCortex() as cli:
        finding = {"file": "app.py", "line": 12, "problem": "The loop skips the last row."}
        turn = cli.turn().use_tool("Read", {"file_path": "app.py"})
        turn.result(structured_output={"findings": [finding]})

        review = cortex.run(
            "Review app.py",
            output_type=Review,
            timeout=300,
            hooks={"PreToolUse": [cortex.HookMatcher(hooks=[read_only])]},
            cli_path=cli.path,
        ).output

    for each in review.findings:
        print(f"{each.file}:{each.line}: {each.problem}")


if __name__ == "__main__":
    main()
