"""The command `nexus-gitops`. Results go to stdout; progress and errors go to stderr."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence

from nexus import NexusClient, NexusError
from nexus.gitops._changes import Change, counted, one_line
from nexus.gitops._plan import plan

_HAS_CHANGES = 1
_FAILED = 2
_INTERRUPTED = 130

_EPILOG = """\
The client reads NEXUS_API_KEY, NEXUS_BASE_URL and NEXUS_ORGANIZATION_ID.
Exit codes: 0 for success, 1 if `plan --check` finds changes, 2 for an error."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # A console that is not UTF-8 gets escapes for the characters that it lacks.
            stream.reconfigure(errors="backslashreplace")
    parser = _parser()
    arguments = parser.parse_args(argv)
    if not arguments.agent:
        parser.error("name the agent with --agent ID, or set NEXUS_AGENT_ID")
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        _log("Interrupted. The next `apply` finishes any work that is left.")
        return _INTERRUPTED
    except Exception as error:
        # Python exits with 1 for an uncaught exception, which a pipeline would read as "changes".
        is_explained = isinstance(error, NexusError | OSError | ValueError)
        text = str(error) if is_explained else repr(error)
        _log(one_line(" ".join(["error:", text, *getattr(error, "__notes__", [])])))
        return _FAILED


def _run(arguments: argparse.Namespace) -> int:
    # A large run uses up the rate limit by itself, and a pipeline would rather wait than fail.
    with NexusClient(max_retries=4, max_total_retry_wait=300) as client:
        planned = plan(client, arguments.folder, arguments.agent)
        if arguments.command == "plan":
            print(_as_json(planned.changes) if arguments.json else planned, flush=True)
            return _HAS_CHANGES if planned and arguments.check else 0
        if not arguments.json:
            print(planned, flush=True)
        changes = planned.apply(force=arguments.force, progress=_log)
    if changes:
        _log(f"Applied {counted(len(changes), 'change')}.")
    if arguments.json:
        print(_as_json(changes), flush=True)
    return 0


def _parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("folder", help="holds prompt.md, and optionally kb/ and agent.toml")
    common.add_argument(
        "--agent",
        type=str.strip,
        metavar="ID",
        default=os.environ.get("NEXUS_AGENT_ID", ""),
        help="the agent's id (default: NEXUS_AGENT_ID)",
    )
    common.add_argument("--json", action="store_true", help="print the changes as JSON")

    parser = argparse.ArgumentParser(
        prog="nexus-gitops", description="Make a live Nexus agent match a folder.", epilog=_EPILOG
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, flag, effect in (
        ("plan", "show what would change", "--check", "exit with 1 if there are changes"),
        ("apply", "make the changes", "--force", "allow a run that removes all the documents"),
    ):
        command = commands.add_parser(name, parents=[common], help=summary, epilog=_EPILOG)
        command.add_argument(flag, action="store_true", help=effect)
    return parser


def _as_json(changes: list[Change]) -> str:
    rows = [{"kind": one.kind, "action": one.action, "name": one.name} for one in changes]
    return json.dumps({"changes": rows})


def _log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
