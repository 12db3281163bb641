"""The command `nexus-gitops`. Results go to stdout; progress and errors go to stderr."""

from __future__ import annotations

import argparse
import contextlib
import io
import json
import os
import signal
import sys
from collections.abc import Sequence

from nexus import NexusClient, NexusError
from nexus.gitops._changes import Change, counted, one_line
from nexus.gitops._eval.evaluate import evaluate
from nexus.gitops._plan import Plan, plan
from nexus.gitops._pull import pull

_FOUND = 1
_FAILED = 2
# As a shell reports SIGINT, SIGPIPE and SIGTERM.
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_TERMINATED = 143

_EPILOG = """\
The client reads NEXUS_API_KEY, NEXUS_BASE_URL and NEXUS_ORGANIZATION_ID. Exit codes: 0 for success,
1 if `plan --check` finds changes or `eval` finds too many regressions, 2 for an error."""

_EVAL_DESCRIPTION = """\
Score the folder's prompt and the live one on the cases of golden.toml, and print a report. This
costs money. Use a staging agent: the agent's tools really run, under a prompt that nobody has
reviewed yet."""


class _Terminated(BaseException):
    """SIGTERM, as an exception, so that an evaluation run is aborted on the way out."""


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
    # Python exits with 1 for an uncaught exception, which a pipeline would read as "changes".
    try:
        # A large run uses up the rate limit by itself, and a pipeline would rather wait than fail.
        with NexusClient(max_retries=4, max_total_retry_wait=300) as client:
            return int(arguments.run(client, arguments))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush fails
        return _PIPE_CLOSED
    except (KeyboardInterrupt, _Terminated) as error:
        _explain("Interrupted. The next run finishes any work that is left.", error)
        return _TERMINATED if isinstance(error, _Terminated) else _INTERRUPTED
    except Exception as error:
        is_explained = isinstance(error, NexusError | OSError | ValueError)
        _explain(f"error: {error if is_explained else repr(error)}", error)
        return _FAILED


def _plan(client: NexusClient, arguments: argparse.Namespace) -> int:
    planned = plan(client, arguments.folder, arguments.agent, ignored=arguments.ignored)
    print(_as_json(planned.changes, planned) if arguments.json else planned, flush=True)
    return _FOUND if planned and arguments.check else 0


def _apply(client: NexusClient, arguments: argparse.Namespace) -> int:
    planned = plan(client, arguments.folder, arguments.agent, ignored=arguments.ignored)
    if not arguments.json:
        print(planned, flush=True)
    if changes := planned.apply(force=arguments.force, progress=_log):
        _log(f"Applied {counted(len(changes), 'change')}.")
    if arguments.json:
        print(_as_json(changes, planned), flush=True)
    return 0


def _pull(client: NexusClient, arguments: argparse.Namespace) -> int:
    result = pull(client, arguments.folder, arguments.agent, force=arguments.force)
    values = {"written": list(map(str, result.written)), "left_out": result.left_out}
    print(json.dumps(values) if arguments.json else result, flush=True)
    return 0


def _eval(client: NexusClient, arguments: argparse.Namespace) -> int:
    def terminate(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one must not cut the abort short
        raise _Terminated

    previous = signal.signal(signal.SIGTERM, terminate)
    try:
        report = evaluate(
            client,
            arguments.folder,
            arguments.agent,
            budget=arguments.budget,
            allow=arguments.allow,
            deployment=arguments.deployment,
            ignored=arguments.ignored,
            progress=_log,
        )
    finally:
        signal.signal(signal.SIGTERM, previous)
    print(json.dumps(report.to_dict()) if arguments.json else report, flush=True)
    return 0 if report.passed else _FOUND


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
    common.add_argument("--json", action="store_true", help="print the result as JSON")
    reads = argparse.ArgumentParser(add_help=False, parents=[common])
    reads.add_argument(
        "--ignored",
        choices=["skip", "include"],
        help="what to do with files that git ignores (default: fail)",
    )

    parser = argparse.ArgumentParser(
        prog="nexus-gitops", description="Keep a Nexus agent in a folder in git.", epilog=_EPILOG
    )
    commands = parser.add_subparsers(dest="command", required=True)

    command = commands.add_parser("pull", parents=[common], help="write the folder from the agent")
    command.add_argument("--force", action="store_true", help="replace files that differ")
    command.set_defaults(run=_pull)

    command = commands.add_parser("plan", parents=[reads], help="show what would change")
    command.add_argument("--check", action="store_true", help="exit with 1 if there are changes")
    command.set_defaults(run=_plan)

    command = commands.add_parser("apply", parents=[reads], help="make the changes")
    command.add_argument("--force", action="store_true", help="allow removing all the documents")
    command.set_defaults(run=_apply)

    command = commands.add_parser(
        "eval", parents=[reads], help="test the folder's prompt", description=_EVAL_DESCRIPTION
    )
    command.add_argument("--budget", type=float, default=5, help="dollars for the run (default: 5)")
    command.add_argument("--allow", type=int, default=0, help="regressions that pass (default: 0)")
    command.add_argument("--deployment", metavar="ID", help="needed only if the agent has several")
    command.set_defaults(run=_eval)

    for command in commands.choices.values():
        command.epilog = _EPILOG
    return parser


def _as_json(changes: list[Change], planned: Plan) -> str:
    values = {"changes": [change.to_dict() for change in changes]}
    if planned.unmanaged:
        values["unmanaged"] = [{"kind": kind, "name": name} for kind, name in planned.unmanaged]
    return json.dumps(values)


def _explain(text: str, error: BaseException) -> None:
    with contextlib.suppress(OSError):  # if stderr is closed too, the exit code is all that is left
        _log(one_line(" ".join([text, *getattr(error, "__notes__", [])])))


def _log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
