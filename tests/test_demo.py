"""`examples/demo.py`, as a process."""

import os
import subprocess
import sys
from pathlib import Path

DEMO = Path(__file__).parents[1] / "examples" / "demo.py"


def run_demo(*arguments, **environment):
    command = [sys.executable, DEMO, *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_by_default_it_uses_its_own_server_whatever_the_environment_says(server):
    run = run_demo(NEXUS_API_KEY=server.api_key, NEXUS_BASE_URL=server.url, http_proxy=server.url)

    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count("We are open from nine to six on weekdays, and from ten to two") == 1
    assert "resumed on the way: 1" in run.stdout
    assert server.requests == []


def test_given_a_deployment_it_uses_the_configured_service(server):
    server.reply("Nine to five.")
    key, url = server.api_key, server.url

    run = run_demo("--deployment", server.deployment_id, NEXUS_API_KEY=key, NEXUS_BASE_URL=url)

    assert "Nine to five." in run.stdout
    assert sum(request.path.endswith("/publish") for request in server.requests) == 1


def test_with_no_key_it_says_so(server):
    run = run_demo("--deployment", server.deployment_id, NEXUS_BASE_URL=server.url)

    assert run.returncode == 1
    assert run.stderr == "error: No API key: pass api_key= or set NEXUS_API_KEY.\n"
