"""Lets the agent edit a project, but not its secrets.

This runs on the scripted stand-in. Leave out `cli_path` to use the real CLI.
"""

from pathlib import PurePath
from typing import Any

from nexus import cortex
from nexus.testing import ScriptedCortex


def decide(
    tool_name: str, tool_input: dict[str, Any], context: cortex.ToolPermissionContext
) -> cortex.PermissionResult:
    if tool_name.lower() not in ("read", "edit", "write"):
        return cortex.Deny("Only file tools are allowed here.")
    if PurePath(tool_input["resource"]).name.startswith(".env"):
        return cortex.Deny("Secrets are off limits.")
    return cortex.Allow()


def main() -> None:
    with ScriptedCortex() as cli:
        turn = cli.turn().say("I will move the port into the settings.")
        turn.use_tool("Edit", {"file_path": "settings.py"}).use_tool("Write", {"file_path": ".env"})
        turn.say("settings.py is done. Please add PORT to .env yourself.")

        prompt = "Make the port configurable"
        for message in cortex.query(prompt, cli_path=cli.path, can_use_tool=decide):
            if message.type == "assistant":
                for block in message.content:
                    if block.type == "text":
                        print(block.text)

        for call in cli.tool_calls:
            print("allowed:" if call.allowed else "denied:", call.name, call.input["file_path"])


if __name__ == "__main__":
    main()
