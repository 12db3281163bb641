"""`make live`: check what the SDK assumes of Nexus, on a local server or on your own account."""

import argparse
import contextlib
import logging
import os
import re
import signal
import sys
import uuid

from nexus import NexusClient, NexusError
from nexus.contract import ContractLog
from nexus.contract.v1 import V1_RESPONSE_CONTRACT
from nexus.testing import LocalNexus
from tests.live import report
from tests.live.account import SIGNALS, Account, signals_held
from tests.live.checks import chat, gitops, jobs, web

AREAS = {"chat": chat, "web": web, "jobs": jobs, "gitops": gitops}
LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/.*)?")
NOTICE = """\
These checks create an agent with a deployment, chats, tools, variants and golden conversations, a
task, a workflow, a collection and documents. Look for {tag} in your dashboard.
On a real account this costs money: about 20 short turns of the default model, and two small evals.
Nothing else is changed, and what they create is deleted at the end, also after Ctrl-C. Nexus keeps
the workflow (archived), the chats (closed) with a file and a score, the runs and the traces.
"""


def main(argv=None):
    parser = argparse.ArgumentParser(prog="make live", description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "--account",
        action="store_true",
        help="run against the account of NEXUS_API_KEY or NEXUS_PROFILE, which costs money",
    )
    parser.add_argument("--only", choices=AREAS, action="append", help="check only this area")
    options = parser.parse_args(argv)
    base_url = os.environ.get("NEXUS_BASE_URL", "").strip()
    if not options.account:
        if base_url and not LOOPBACK.fullmatch(base_url):
            parser.error("NEXUS_BASE_URL is not this machine. Unset it, or pass --account.")
        os.environ["no_proxy"] = "*"  # a proxy would carry the requests off this machine

    tag, log = f"sdk-live-{uuid.uuid4().hex[:12]}", ContractLog()
    print(NOTICE.format(tag=tag), file=sys.stderr)
    with contextlib.ExitStack() as stack:
        if options.account:
            target, server, settings = "an account", None, {}
        elif base_url:
            target, server, settings = "a server on loopback", None, {"base_url": base_url}
        else:
            server = stack.enter_context(LocalNexus(processing_time=0))
            target, settings = "LocalNexus", {"api_key": server.api_key, "base_url": server.url}
            print(
                "This run is local and free. For your account, add ARGS=--account.\n",
                file=sys.stderr,
            )
        try:
            client = NexusClient(
                **settings, response_contract=V1_RESPONSE_CONTRACT, on_response_contract=log
            )
        except (NexusError, ValueError) as error:
            parser.error(str(error))
        stack.enter_context(client)
        if options.account and sys.stdin.isatty():
            print("Press Enter to start, or Ctrl-C to leave.", file=sys.stderr)
            input()
        return run(Account(client, tag, server), options.only or AREAS, target, log)


def run(account, areas, target, log):
    """Run the checks, clean up whatever happens, print the table and return the exit code."""
    checks = [
        (area, check) for area in dict.fromkeys(areas) for check in report.checks_in(AREAS[area])
    ]
    rows, interrupted = [], False
    try:
        for area, check in checks:
            rows.append(report.run_check(area, check, account))
            print(f"{len(rows)} of {len(checks)}: {rows[-1].result}", file=sys.stderr)
    except KeyboardInterrupt:
        interrupted = True
        print("Interrupted. Deleting what was created.", file=sys.stderr)
    finally:
        with contextlib.suppress(KeyboardInterrupt), signals_held():
            rows += [report.not_run(area, check) for area, check in checks[len(rows) :]]
            left = account.clean_up()
            rows += [*report.contract_rows(log), report.cleanup_row(left)]
            print(report.table(rows, target), flush=True)
            if left:
                print(f"\nDelete by hand what is left of {account.tag}.", file=sys.stderr)
    return 130 if interrupted else int(any(row.result == report.FAILS for row in rows))


if __name__ == "__main__":
    logging.disable()  # a log line may have an id or a URL, and would be pasted with the table
    for number in SIGNALS:
        signal.signal(number, signal.default_int_handler)
    try:
        sys.exit(main())
    except (KeyboardInterrupt, EOFError):  # before anything was created
        sys.exit(130)
