"""Lets the agent edit the current directory, except for hidden files such as `.env` and `.git`.

This runs on the scripted stand-in. Leave out `cli_path` to use the real CLI.
"""

from pathlib import Path

from nexus import cortex
from nexus.testing import ScriptedCortex

PROJECT = Path.cwd().resolve()


def project_files_only(
    hook_input: cortex.PreToolUseHookInput, tool_use_id: str | None, context: cortex.HookContext
) -> cortex.HookOutput:
    if hook_input["tool_name"].lower() not in ("read", "edit", "write"):
        return cortex.Deny("Only Read, Edit and Write are allowed.")
    tool_input = hook_input["tool_input"]
    path = (PROJECT / tool_input["file_path"]).resolve()
    if not path.is_relative_to(PROJECT):
        return cortex.Deny("Stay inside the project.")
    if any(part.startswith(".") for part in path.relative_to(PROJECT).parts):
        return cortex.Deny("Hidden files are off limits.")
    return cortex.Allow(updated_input={**tool_input, "file_path": str(path)})


def main() -> None:
    with ScriptedCortex() as cli:
        turn = cli.turn().say("I will move the port into the settings.")
        turn.use_tool("Edit", {"file_path": "settings.py"}).use_tool("Write", {"file_path": ".env"})
        turn.say("settings.py is done. Please add PORT to .env yourself.")

        cortex.query(
            "Make the port configurable",
            hooks={"PreToolUse": [cortex.HookMatcher(hooks=[project_files_only])]},
            cli_path=cli.path,
        ).display()

        for call in cli.tool_calls:
            print("allowed:" if call.allowed else "denied:", call.name, call.input["file_path"])


if __name__ == "__main__":
    main()
