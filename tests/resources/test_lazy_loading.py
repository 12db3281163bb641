"""A program pays only for the resources that it uses."""

import json
import subprocess
import sys

PROGRAM = """
import json, sys
import nexus

with nexus.NexusClient(api_key=sys.argv[1], base_url=sys.argv[2]) as client:
    assert client.agents.list().data[0].first_name
print(json.dumps(list(sys.modules)))
"""


def test_one_agents_call_loads_nothing_of_the_other_resources(server):
    command = [sys.executable, "-c", PROGRAM, server.api_key, server.url]
    loaded = set(json.loads(subprocess.run(command, capture_output=True, check=True).stdout))

    generated = ("nexus.models.", "nexus.params.", "nexus.resources.")
    assert {name for name in loaded if name.startswith(generated)} == {
        "nexus.models._agents",
        "nexus.models._common",
        "nexus.params._agents",
        "nexus.params._common",
        "nexus.resources.agents",
    }
    assert not loaded & {"nexus.contract.v1", "asyncio", "aiohttp", "nexus_async", "codegen"}
