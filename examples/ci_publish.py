"""Upload an agent's documents, test its workflow, and publish its prompt if nothing went wrong.

    python examples/ci_publish.py examples/ci_agent --local   # on a local server
    python examples/ci_publish.py FOLDER                      # on the real service

FOLDER holds prompt.md, and any .md documents below kb/. The real service needs NEXUS_API_KEY,
NEXUS_AGENT_ID and NEXUS_WORKFLOW_ID. There the workflow really runs, and each run uploads the
documents anew. Missing settings fail the run: a pipeline must never pass on the local server by
accident.
"""

import argparse
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from nexus import NexusClient, NexusError
from nexus.contract import ContractLog
from nexus.contract.v1 import V1_RESPONSE_CONTRACT

SETTINGS = ("NEXUS_API_KEY", "NEXUS_AGENT_ID", "NEXUS_WORKFLOW_ID")


def release(prompt: str, files: list[Path], agent_id: str, workflow_id: str) -> None:
    """Each step runs only if every answer before it kept to the contract."""
    log = ContractLog()
    with NexusClient(response_contract=V1_RESPONSE_CONTRACT, on_response_contract=log) as client:
        client.agents.get(agent_id)  # a wrong id should fail before anything is changed
        log.raise_for_drift()

        documents = {}
        for file in files:
            documents[file] = client.documents.upload_file(file=file)
            log.raise_for_drift()
        for file, document in documents.items():
            client.documents.wait(document.id)
            log.raise_for_drift()
            print(f"Ready: {file.name}")

        run = client.workflows.test_workflow(workflow_id)
        log.raise_for_drift()
        client.workflow_executions.wait(run.execution_id)
        log.raise_for_drift()
        print("The workflow's test run completed")

        # An agent's first checkpoint would go live by default.
        draft = client.agents.versions.create_checkpoint(
            agent_id, prompt=prompt, auto_publish=False
        )
        log.raise_for_drift()
        client.agents.versions.publish(agent_id, draft.id)
        print(f"Published version {draft.id}")
        log.raise_for_drift()


def read_prompt(path: Path) -> str:
    """The prompt as its author sees it, whatever line ends or byte order mark the editor wrote."""
    try:
        prompt = path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        sys.exit(f"error: {path} is not UTF-8. Save it as UTF-8.")
    if not prompt:
        sys.exit(f"error: {path} is empty.")
    return prompt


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
            NEXUS_WORKFLOW_ID="sample",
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

    prompt = read_prompt(arguments.folder / "prompt.md")
    files = sorted(arguments.folder.glob("kb/**/*.[mM][dD]"))
    print(f"Documents to upload: {len(files)}")
    with local_server() if arguments.local else contextlib.nullcontext():
        if missing := [name for name in SETTINGS if not setting(name)]:
            sys.exit(f"error: set {', '.join(missing)}, or pass --local.")
        release(prompt, files, setting("NEXUS_AGENT_ID"), setting("NEXUS_WORKFLOW_ID"))


if __name__ == "__main__":
    try:
        main()
    except (NexusError, OSError) as error:
        sys.exit(f"error: {error}")
