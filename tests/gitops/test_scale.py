"""Many documents take few requests, a few at a time, and large ones take no memory."""

import threading

PEAK_MEMORY = """
import os, sys, tracemalloc
from nexus import NexusClient, gitops

tracemalloc.start()
with NexusClient() as client:
    gitops.plan(client, sys.argv[1], os.environ["NEXUS_AGENT_ID"]).apply()
print(tracemalloc.get_traced_memory()[1])
"""


def test_more_documents_than_fit_on_a_page(project, server):
    many = {f"kb/{number % 7}/{number}.md": f"Text {number}" for number in range(108)}
    project.write(many)
    project.apply()
    assert len(server.requests) < 2 * 110 + 20
    assert len(project.served()) == 110

    project.write(dict.fromkeys(list(many)[:105]))
    server.requests.clear()
    plan = project.plan()
    assert len(server.requests) <= 110 + 10
    plan.apply()
    assert len(server.requests) <= 110 + 105 + 3 * 10
    assert len(project.uploads()) == len(project.served()) == 5


def test_memory_does_not_grow_with_the_documents(project):
    project.write({"kb/a.txt": "line\r\n" * 2_500_000, "kb/b.pdf": b"\xff" * 15_000_000})
    result = project.run("-c", PEAK_MEMORY, project.folder)
    assert int(result.stdout) < 12_000_000, result.stderr
    assert len(project.served()) == 4


def test_uploads_run_a_few_at_a_time(project, server, client):
    project.write({f"kb/{number}.md": "x" for number in range(10)})
    document = client.documents.create_text(name="Any", content="x").to_dict()
    wave, lock, running, counts = threading.Barrier(6, timeout=100), threading.Lock(), set(), []

    def upload(request):
        name = request.files[0].name
        with lock:
            running.add(name)
            counts.append(len(running))
        wave.wait()
        with lock:
            running.remove(name)
        return document | {"name": name}

    server.respond("POST /documents/file", upload)
    project.apply()
    assert (len(counts), max(counts)) == (12, 6)
