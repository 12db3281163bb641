"""The example notebook, and interrupts, in a real Jupyter kernel."""

import contextlib
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from nexus.testing import LocalNexus

NOTEBOOK = Path(__file__).parents[2] / "examples" / "notebook.ipynb"
PATIENCE = 60


@pytest.fixture
def server():
    """With no keep-alive, which would wake a kernel that has slept through an interrupt."""
    with LocalNexus(keep_alive=3600) as server:
        yield server


@pytest.fixture(scope="module")
def isolated(tmp_path_factory):
    """Keeps the machine's own kernels and IPython profile out, so that this Python is used."""
    home = str(tmp_path_factory.mktemp("jupyter"))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
            patch.setenv(name, home)
        patch.setenv("no_proxy", "*")
        yield


@pytest.fixture(scope="module")
def kernel(isolated):
    manager, client = start_new_kernel(startup_timeout=PATIENCE)
    with contextlib.ExitStack() as stack:
        stack.callback(manager.shutdown_kernel, now=True)
        stack.callback(client.stop_channels)
        yield manager, client


def run(kernel, code, *, interrupt_at=None):
    """Run a cell, and give the kernel's reply and each piece of text that it printed."""
    manager, client = kernel
    printed = []

    def watch(message):
        if message["msg_type"] == "stream":
            printed.append(message["content"]["text"])
            if "".join(printed) == interrupt_at:
                manager.interrupt_kernel()

    reply = client.execute_interactive(
        code, output_hook=watch, timeout=PATIENCE, stop_on_error=False
    )
    return reply["content"], printed


def displaying(server, flavour):
    """A cell that displays one answer."""
    code = f"""
from nexus import NexusClient
from nexus_async import AsyncNexusClient

async with AsyncNexusClient({server.api_key!r}, {server.url!r}, stream_idle_timeout=3600) as client:
    chat = await client.chat.conversation({server.deployment_id!r})
    stream = await chat.stream("Hi")
    reply = await stream.display()
"""
    if flavour == "sync":
        return code.replace("async with Async", "with ").replace("await ", "")
    return code


def test_the_example_notebook_runs(isolated):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    NotebookClient(notebook, timeout=PATIENCE).execute()

    def shown(source, kind):
        (cell,) = (cell for cell in code if source in cell.source)
        return "".join(
            output.text if output.get("name") == kind else output.get("data", {}).get(kind, "")
            for output in cell.outputs
        )

    assert "5 of this page's 5" in shown("limit=5", "text/html")
    assert "45/45" in shown("page.to_dataframe", "stderr")
    assert "Billing" in shown("traces.groupby", "text/html")
    assert shown("plot.bar", "image/png")
    assert "412" in shown("analytics.query", "text/html")
    assert shown("Why do traces fail?", "stdout").endswith("none of them produced output.\n")
    assert shown("await", "stdout") == "Start with the tools that Support calls.\n"
    assert "ACTIVE" in shown("await", "text/html")
    assert "cost_usd" in shown("ask_many", "text/html")
    assert "question 0 for Billing" in shown("get_messages", "text/html")  # a closed conversation
    assert "Warning" not in str([cell.outputs for cell in code])


def test_interrupting_the_kernel_stops_even_a_silent_turn(kernel, server, flavour):
    server.reply("one two three", hold_after=4)
    reply, printed = run(kernel, displaying(server, flavour), interrupt_at="one two ")
    assert reply["ename"] == {"sync": "KeyboardInterrupt", "async": "CancelledError"}[flavour]
    assert "".join(printed) == "one two \n"
    (stop,) = (request for request in server.requests if request.path.endswith("/stop"))
    _, cursor = run(kernel, "print(stream.last_event_id, end='')")
    assert cursor == [stop.json["turnId"] + ":4"]


def test_a_long_answer_is_sent_once_and_not_a_message_a_word(kernel, server, flavour):
    server.reply("word " * 3000)
    reply, printed = run(kernel, displaying(server, flavour))
    assert reply["status"] == "ok"
    assert "".join(printed) == "word " * 3000 + "\n"
    assert len(printed) < 300
