"""Test an agent's workflow, and make the agent match its folder if nothing went wrong.

    python examples/ci_publish.py examples/ci_agent --local   # on a local server
    python examples/ci_publish.py FOLDER                      # on the real service

FOLDER holds prompt.md, any documents below kb/, and an optional agent.toml. The real service needs
NEXUS_API_KEY, NEXUS_AGENT_ID and NEXUS_WORKFLOW_ID, and there the workflow really runs. Missing
settings fail the run: a pipeline must never pass on the local server by accident.
"""

import argparse
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from nexus import NexusClient, NexusError, gitops
from nexus.contract import ContractLog
from nexus.contract.v1 import V1_RESPONSE_CONTRACT

SETTINGS = ("NEXUS_API_KEY", "NEXUS_AGENT_ID", "NEXUS_WORKFLOW_ID")


def release(folder: Path, agent_id: str, workflow_id: str) -> None:
    """Each step runs only if every response before it matched the contract."""
    log = ContractLog()

    def after_step(line: str) -> None:
        print(line)
        log.raise_for_drift()

    with NexusClient(response_contract=V1_RESPONSE_CONTRACT, on_response_contract=log) as client:
        plan = gitops.plan(client, folder, agent_id)  # a bad file or a wrong id fails here
        after_step(str(plan))

        run = client.workflows.test_workflow(workflow_id)
        log.raise_for_drift()
        client.workflow_executions.wait(run.execution_id)
        after_step("The workflow's test run completed")

        plan.apply(progress=after_step)


def setting(name: str) -> str:
    return os.environ.get(name, "").strip()


@contextlib.contextmanager
def local_server() -> Iterator[None]:
    """Point the settings at a local server, and keep this machine's own out of the run."""
    from nexus.testing import LocalNexus

    with LocalNexus() as server:
        os.environ.update(
            NEXUS_BASE_URL=server.url,
            NEXUS_API_KEY=server.api_key,
            NEXUS_AGENT_ID=server.agent_id,
            NEXUS_WORKFLOW_ID=server.workflow(lambda request: "Refunded", name="Refunds"),
            NEXUS_ORGANIZATION_ID="",
            no_proxy="*",
        )
        yield


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--local", action="store_true", help="use a local server")
    arguments = parser.parse_args()

    sys.stdout.reconfigure(errors="backslashreplace")  # the console may not be UTF-8
    with local_server() if arguments.local else contextlib.nullcontext():
        if missing := [name for name in SETTINGS if not setting(name)]:
            sys.exit(f"error: set {', '.join(missing)}, or pass --local.")
        release(arguments.folder, setting("NEXUS_AGENT_ID"), setting("NEXUS_WORKFLOW_ID"))


if __name__ == "__main__":
    try:
        main()
    except (NexusError, OSError) as error:
        sys.exit(f"error: {error}")
