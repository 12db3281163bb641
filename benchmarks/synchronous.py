"""The sync client beside a bare `requests.Session` that reads dicts, and the official SDK."""

from __future__ import annotations

import compileall
import json
import operator
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import attrs
import certifi
import requests
import trustme

import nexus
from benchmarks import server
from benchmarks.measure import Figure, cpu, process_cpu, ratios
from nexus import ChatStream, NexusClient, NexusTimeoutError
from nexus.models import AgentSummary

KEY = {"api-key": "benchmark"}
TOKEN = {"x-chat-session-token": "benchmark"}

_OFFICIAL = str(Path(__file__).with_name("official.mjs"))
_OFFICIAL_WARM_UP = 20  # rounds, for Node's compiler


def call(url: str) -> Figure:
    client, session = _clients(url)
    agents = f"{url}/api/public/v1/agents"

    def bare() -> None:
        body = {"firstName": "Support", "lastName": "Bot", "role": "Support"}
        assert session.get(f"{agents}/a1", headers=KEY).json()["data"]["id"]
        assert session.post(agents, json=body, headers=KEY).json()["data"]["id"]

    def ours() -> None:
        assert client.agents.get("a1").id
        assert client.agents.create(first_name="Support", last_name="Bot", role="Support").id

    return Figure("Small call", "bare requests", 0.7, *_three_ways(url, "call", 100, bare, ours))


def tls(_: str) -> Figure:
    """A backend with little traffic opens a connection for most calls."""
    authority = trustme.CA()
    with tempfile.TemporaryDirectory() as folder:
        certificate, bundle = f"{folder}/server.pem", Path(folder, "bundle.pem")
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate)
        bundle.write_bytes(Path(certifi.where()).read_bytes() + authority.cert_pem.bytes())
        with (
            server.running(certificate) as url,
            mock.patch.dict(os.environ, REQUESTS_CA_BUNDLE=str(bundle)),
        ):
            client, session = _clients(url)
            session.verify, agent = str(bundle), f"{url}/api/public/v1/agents/a1"
            [ratio] = ratios(
                cpu(lambda: session.get(agent, headers=KEY).json()["data"]["id"], 3),
                cpu(lambda: client.agents.get("a1").id, 3),
            )
    return Figure("Call on a new TLS connection", "bare requests", 0.22, ratio)


def page(url: str) -> Figure:
    client, session = _clients(url)
    fields = attrs.fields(AgentSummary)
    read_keys = operator.itemgetter(*(field.metadata.get("wire", field.name) for field in fields))
    read_attributes = operator.attrgetter(*(field.name for field in fields))

    def bare() -> object:
        response = session.get(f"{url}/api/public/v1/agents", params={"limit": 100}, headers=KEY)
        return [read_keys(agent) for agent in response.json()["data"]]

    def ours() -> object:
        return [read_attributes(agent) for agent in client.agents.list(limit=100)]

    figures = _three_ways(url, "page", 100, bare, ours)
    return Figure("Page of 100 agents, every field read", "bare requests", 0.9, *figures)


def stream(url: str) -> Figure:
    def read(chunks: ChatStream) -> list[str]:
        return [chunk.delta for chunk in chunks if chunk.type == "text-delta"]

    return Figure("2,000 typed chat chunks", "split and json.loads", 1.55, *_streaming(url, read))


def text(url: str) -> Figure:
    figures = _streaming(url, lambda chunks: list(chunks.text_stream))
    return Figure("The same through text_stream", "split and json.loads", 1.4, *figures)


def _streaming(url: str, read: Callable[[ChatStream], list[str]]) -> list[float]:
    client, session = _clients(url)

    def bare() -> None:
        deltas, rest = [], b""
        route = f"{url}/api/public/v1/deployments/chunked-2000-5/chat"
        with session.post(route, json={"content": "Hi"}, headers=TOKEN, stream=True) as response:
            for piece in response.iter_content(None):
                *events, rest = (rest + piece).split(b"\n\n")
                for event in events:
                    data = event.partition(b"data: ")[2]
                    if data != b"[DONE]" and (chunk := json.loads(data))["type"] == "text-delta":
                        deltas.append(chunk["delta"])
        assert len(deltas) == 2000

    def ours() -> None:
        with client.chat.stream("chunked-2000-5", token="benchmark", content="Hi") as chunks:
            assert len(read(chunks)) == 2000

    return _three_ways(url, "stream", 5, bare, ours)


def held(url: str) -> Figure:
    """The server sends one chunk and no more, so a client that waits for more times out."""
    client = NexusClient("benchmark", url, stream_idle_timeout=2, max_retries=0)
    count = 0
    for framing in "held", "heldclose":
        with client.chat.stream(f"{framing}-1-5", token="benchmark", content="Hi") as chunks:
            try:
                next(chunks)
            except NexusTimeoutError:
                count += 1
    return Figure("Framings, of two, that hold a chunk back", "a count", 0, count)


def cold(url: str) -> Figure:
    compileall.compile_dir(Path(nexus.__file__).parent, quiet=1)  # as pip did for requests
    bare = f"import requests; requests.get('{url}/api/public/v1/agents/a1', headers={KEY}).json()"
    ours = f"import nexus; nexus.NexusClient('benchmark', '{url}').agents.get('a1')"
    figures = ratios(
        process_cpu(sys.executable, "-c", bare),
        process_cpu(sys.executable, "-c", ours),
        process_cpu("node", _OFFICIAL, url, "cold"),
    )
    return Figure("New process to first result", "requests", 1.6, *figures)


def _clients(url: str) -> tuple[NexusClient, requests.Session]:
    session = requests.Session()
    session.trust_env = False  # the fastest that requests gets by its documented means
    return NexusClient("benchmark", url), session


def _three_ways(
    url: str, name: str, times: int, bare: Callable[[], object], ours: Callable[[], object]
) -> list[float]:
    pipe = subprocess.PIPE
    with subprocess.Popen(["node", _OFFICIAL, url], stdin=pipe, stdout=pipe, text=True) as node:

        def official() -> float:
            assert node.stdout is not None
            print(name, times, file=node.stdin, flush=True)
            return float(node.stdout.readline())

        for _ in range(_OFFICIAL_WARM_UP):
            official()
        return ratios(cpu(bare, times), cpu(ours, times), official)


WORKLOADS = (call, tls, page, stream, text, held, cold)
