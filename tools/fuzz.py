"""Fuzz what reads a peer's bytes: `python -m tools.fuzz [seconds for each target]`.

`events` compares the event splitter, under any split of its input, with a second parser.
`errors` checks that any response becomes a payload, or an error that can be logged and pickled.
`gzip` compares the inflater, under any split, with the standard library's result.

A failing input is saved to a temporary directory, whose name is printed.
"""

from __future__ import annotations

import gzip
import pickle
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["nexus", "sseclient", "email"]):
    from nexus import NexusApiError
    from nexus._core.flow.steps import Response, Send
    from nexus._core.http.body import READ_SIZE, Inflater
    from nexus._core.http.response import api_error, unwrap
    from tests.support.framing import reference_events, split_events

KEY = "s3cretkey"
REQUEST = Send("GET", "/agents", "/agents", "", {"api-key": KEY}, None, 30, False, True, False)
STATUSES = (200, 302, 400, 401, 429, 502)


def events(data: bytes) -> None:
    cuts, stream = data[:4], data[4:]
    expected = reference_events(stream)
    assert split_events(stream, cuts) == expected
    assert split_events(stream, range(len(stream))) == expected


def errors(data: bytes) -> None:
    retry_after, _, body = data.partition(b"\n")
    status = STATUSES[len(data) % len(STATUSES)]
    response = Response(status, {"retry-after": retry_after.decode("latin-1")}, body)
    try:
        if status != 200:
            raise api_error(REQUEST, response)
        unwrap(REQUEST, response)
    except NexusApiError as error:
        _check_error(error)


def _check_error(error: NexusApiError) -> None:
    assert isinstance(error.code, str)
    assert isinstance(error.message, str)
    assert error.retry_after is None or 0 <= error.retry_after < float("inf")
    assert len(str(error)) <= 2000
    str(error).encode()  # as a log file does
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    assert KEY.encode() not in pickle.dumps(error)


def inflating(data: bytes) -> None:
    size, cut, repeat = (int.from_bytes(data[n : n + 1]) + 1 for n in range(3))
    files = [part * repeat**2 for part in data[3:40].split(b"|", 2)]
    whole = b"".join(gzip.compress(file, 1) for file in files)
    assert _inflate(whole, size) == b"".join(files)
    try:
        expected = gzip.decompress(whole[:-cut])
    except (EOFError, gzip.BadGzipFile):
        expected = None
    assert _inflate(whole[:-cut], size) == expected


def _inflate(packed: bytes, size: int) -> bytes | None:
    inflater, pieces = Inflater(), []
    arrivals = (packed[start : start + size] for start in range(0, len(packed), size))
    try:
        while (piece := inflater.take()) != b"":
            if piece is None:
                inflater.add(next(arrivals, b""))
            else:
                assert len(piece) <= READ_SIZE
                pieces.append(piece)
    except zlib.error:
        return None
    return b"".join(pieces)


TARGETS = {
    "events": (events, [b"\1\5\7\x09\xef\xbb\xbfid: t:1\r\ndata: a\rdata\n\n: b\n\ndata:c\r\r"]),
    "errors": (
        errors,
        [
            b'1.5\n{"success": false, "error": {"code": "A", "message": "b", "details": [1]}}',
            b'Wed, 21 Oct 2099 07:28:00 GMT\n{"message": ["s3cretkey", "\\u00e9"], "error": "A"}',
            b'\n{"code": "\\ud83d\\ude00", "message": "s3cretke\\u0078"}',
        ],
    ),
    "gzip": (inflating, [b"\3\4\xffone|two"]),
}


def main(seconds: str = "60", target: str | None = None) -> None:
    if target is None:  # a process runs one target, and libFuzzer ends it
        for name in TARGETS:
            subprocess.run([sys.executable, "-m", "tools.fuzz", seconds, name], check=True)
        return
    check, seeds = TARGETS[target]
    corpus = Path(tempfile.mkdtemp(prefix=f"nexus-fuzz-{target}-"))
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", "-max_len=300", f"-artifact_prefix={corpus}/"]
    atheris.Setup([target, *options, str(corpus)], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
