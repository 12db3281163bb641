"""A server with canned responses, in its own process, so that only the client is measured.

A chat's deployment id says what to stream: `<framing>-<deltas>-<characters>`, where the framing is
`chunked` (all at once, a chunk an event), `paced` (the same, an event every 10 ms), or `held` and
`heldclose` (one delta and then silence, chunked or delimited by the connection's end).

`/limited` has a rate limit, and an upload is counted and dropped. With a certificate the server
uses TLS, and closes each connection after one response.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import json
import re
import ssl
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, urlsplit

RATE_LIMIT = 20  # requests a second

_requests_by_second: Counter[int] = Counter()
_TOO_MANY = b"HTTP/1.1 429 Too Many Requests\r\nRetry-After: 1\r\nContent-Length: 0\r\n\r\n"
_CLOSE = b"\r\nConnection: close\r\n"
_STREAM_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n"


@contextlib.contextmanager
def running(*certificate: str) -> Iterator[str]:
    """Start the server, and yield its URL. `certificate` is the path of a PEM file with its key."""
    command = [sys.executable, __file__, *certificate]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def _agent(number: int) -> dict[str, object]:
    return {
        "id": f"00000000-0000-4000-8000-{number:012}",
        "firstName": "Support",
        "lastName": f"Bot {number}",
        "role": "Customer support agent",
        "shortBio": "Answers questions about orders, returns and opening hours.",
        "profilePicture": None,
        "status": "ACTIVE",
        "model": "GPT_4_1",
        "createdAt": "2026-01-05T09:30:00.000Z",
        "updatedAt": "2026-02-11T16:45:12.345Z",
    }


@functools.cache
def _document(target: str, is_list: bool) -> bytes:
    """One agent, or a page of them. `search` is the number of pages."""
    query = dict(parse_qsl(urlsplit(target).query))
    page, limit, pages = (int(query.get(name, 1)) for name in ("page", "limit", "search"))
    if is_list:
        meta = {"page": page, "limit": limit, "total": limit * pages, "hasMore": page < pages}
        fields = {"data": [_agent(page * limit + n) for n in range(limit)], "meta": meta}
    else:
        settings = {"modelName": "gpt-4.1", "modelProvider": "OPEN_AI"}
        fields = {"data": {**_agent(1), "modelConfig": settings, "prompt": "Be brief. " * 30}}
    return _success(fields)


def _success(fields: Mapping[str, object]) -> bytes:
    body = json.dumps({"success": True, **fields}, separators=(",", ":")).encode()
    head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"{head}\r\n\r\n".encode() + body


@functools.cache
def _events(deltas: int, characters: int) -> list[bytes]:
    frames = [
        *[{"type": "text-delta", "id": "t", "delta": "x" * characters}] * deltas,
        {"type": "finish", "finishReason": "stop"},
    ]
    lines = [f"id: turn:{n}\ndata: {json.dumps(frame)}" for n, frame in enumerate(frames)]
    return [f"{line}\n\n".encode() for line in [*lines, "data: [DONE]"]]


@functools.cache
def _chunks(deltas: int, characters: int) -> list[bytes]:
    *chunks, done = (b"%x\r\n%b\r\n" % (len(event), event) for event in _events(deltas, characters))
    return [*chunks, done + b"0\r\n\r\n"]


async def _stream(writer: asyncio.StreamWriter, framing: str, deltas: int, characters: int) -> None:
    if framing == "heldclose":
        writer.write(_STREAM_HEAD + b"Connection: close\r\n\r\n" + _events(deltas, characters)[0])
        return
    writer.write(_STREAM_HEAD + b"Transfer-Encoding: chunked\r\n\r\n")
    chunks = _chunks(deltas, characters)
    if framing == "paced":
        for chunk in chunks:
            await asyncio.sleep(0.01)
            writer.write(chunk)
    else:
        writer.write(chunks[0] if framing == "held" else b"".join(chunks))


async def _serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.IncompleteReadError):
        while True:
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            length = re.search(r"(?i)content-length: (\d+)", head)
            size = left = int(length[1]) if length else 0
            while left:
                left -= len(await reader.readexactly(min(left, 2**16)))
            method, target, _ = head.split(" ", 2)
            if chat := re.search(r"/(\w+)-(\d+)-(\d+)/chat$", target):
                await _stream(writer, chat[1], int(chat[2]), int(chat[3]))
            elif "multipart/form-data" in head:
                writer.write(_success({"data": {"size": size}}))
            elif target.endswith("/limited") and _is_over_the_limit():
                writer.write(_TOO_MANY)
            elif writer.get_extra_info("sslcontext"):
                return writer.write(_document(target, False).replace(b"\r\n", _CLOSE, 1))
            else:
                writer.write(_document(target, method == "GET" and "?" in target))
            await writer.drain()


def _is_over_the_limit() -> bool:
    second = int(time.monotonic())
    _requests_by_second[second] += 1
    return _requests_by_second[second] > RATE_LIMIT


async def _main(certificate: str | None = None) -> None:
    tls = None
    if certificate is not None:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate)
    server = await asyncio.start_server(_serve, "127.0.0.1", backlog=1024, ssl=tls)
    scheme, port = "https" if tls else "http", server.sockets[0].getsockname()[1]
    print(f"{scheme}://127.0.0.1:{port}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
