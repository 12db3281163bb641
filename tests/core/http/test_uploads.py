"""Files as programs really supply them: sent whole and in flat memory, or refused with a reason."""

import asyncio
import contextlib
import gzip
import io
import mimetypes
import os
import threading
import tracemalloc

import psutil
import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from starlette.datastructures import UploadFile
from werkzeug.datastructures import FileStorage

from nexus import NexusApiError, NexusConnectionError
from tests.support.wire import HOLD, ok, parts_of, refusal, respond, wait_until

SMALL, LARGE = os.urandom(3000), os.urandom(700_000)
SIZES = pytest.mark.parametrize("content", [SMALL, LARGE], ids=["small", "large"])


def sent_files(wire):
    return [
        (part.get_filename(), part.get_payload(decode=True))
        for request in wire.requests
        for part in parts_of(request)
    ]


@contextlib.contextmanager
def pipe_of(content):
    source, sink = os.pipe()

    def write():
        with open(sink, "wb") as file:
            file.write(content)

    threading.Thread(target=write, daemon=True).start()
    with open(source, "rb", buffering=0) as file:
        yield file


@SIZES
@pytest.mark.parametrize("kind", ["bytes", "path", "file", "gzip", "pipe", "path of a pipe"])
def test_an_upload_is_sent_whole_again_after_a_429(api, wire, tmp_path, kind, content):
    path = tmp_path / "a.bin"
    path.write_bytes(gzip.compress(content) if kind == "gzip" else content)
    wire.script(refusal(429, 0), ok({"id": "d1"}))
    with contextlib.ExitStack() as stack:
        file = {
            "bytes": lambda: content,
            "path": lambda: path,
            "file": lambda: stack.enter_context(path.open("rb")),
            "gzip": lambda: stack.enter_context(gzip.open(path)),
            "pipe": lambda: stack.enter_context(pipe_of(content)),
            "path of a pipe": lambda: f"/dev/fd/{stack.enter_context(pipe_of(content)).fileno()}",
        }[kind]()
        assert api.documents.upload_file(file=file, file_name="a.bin").id == "d1"
        assert not getattr(file, "closed", False)
    assert sent_files(wire) == [("a.bin", content)] * 2


def test_a_conversation_sends_a_pipe_whole_again_with_a_new_token(api, wire):
    session = ok({"token": "a-chat-token", "chatId": "c1"})
    wire.script(session, refusal(401), session, ok({}))
    with pipe_of(LARGE) as file:
        api.chat.conversation("d1").upload_attachments([("a.bin", file)])
    del wire.requests[::2]
    assert sent_files(wire) == [("a.bin", LARGE)] * 2


@SIZES
@pytest.mark.parametrize(
    "received",
    [
        lambda data: SimpleUploadedFile("cv.pdf", data),
        lambda data: ContentFile(data, name="cv.pdf"),
        lambda data: FileStorage(io.BytesIO(data), filename="cv.pdf", name="field"),
        lambda data: UploadFile(io.BytesIO(data), filename="cv.pdf"),
    ],
    ids=["django upload", "django file", "werkzeug", "starlette"],
)
def test_a_frameworks_upload_is_sent_whole_after_a_validator_read_it(api, wire, received, content):
    file = received(content)
    getattr(file, "file", file).read(8)
    api.documents.upload_file(file=file)
    assert sent_files(wire) == [("cv.pdf", content)]


class AsyncFile:
    async def read(self, size=-1):
        return await asyncio.sleep(0, b"")


def test_a_file_that_cannot_be_sent_is_refused_with_its_name_and_the_cause(api, wire, tmp_path):
    partly_read, closed = io.BytesIO(b"0123456789"), io.BytesIO(b"text")
    partly_read.read(8)
    closed.close()
    with open(tmp_path / "out.md", "wb") as write_only, gzip.open(io.BytesIO(), "wb") as packing:
        for file, kind, cause in [
            (partly_read, ValueError, r"'a.md' is at byte 8.*seek\(0\)"),
            (closed, ValueError, "'a.md' is closed"),
            (write_only, ValueError, "'a.md' is not open for reading"),
            (packing, ValueError, "'a.md' is not open for"),
            (io.TextIOWrapper(io.BytesIO()), TypeError, "'a.md' is open in text mode"),
            (ContentFile("text"), TypeError, r"'a.md' holds text.*\.encode"),
            (AsyncFile(), TypeError, "'a.md' is an async file"),
            (7, TypeError, "'a.md' must be .* not int"),
            (tmp_path / "missing.md", FileNotFoundError, "missing.md"),
            (tmp_path, IsADirectoryError, tmp_path.name),
            ("# Title\n\nText", FileNotFoundError, r"text\.encode"),
            ("word " * 2000, FileNotFoundError, r"text\.encode"),
            ("a\0b", FileNotFoundError, "There is no file"),
        ]:
            with pytest.raises(kind, match=cause):
                api.documents.upload_file(file=file, file_name="a.md")
    with pytest.raises(ValueError, match="the form was sent with none chosen"):
        api.documents.upload_file(file=FileStorage(io.BytesIO(), filename=""))
    with pytest.raises(ValueError, match=r"caf.*not valid Unicode"):
        api.documents.upload_file(file=b"text", file_name=os.fsdecode(b"caf\xe9.md"))
    assert not wire.accepted


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.CSV", "text/csv"),
        ("a.b.md", "text/markdown"),
        ("a.docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
        ("a.unknown", "application/octet-stream"),
    ],
)
def test_the_media_type_does_not_depend_on_the_machine(api, wire, monkeypatch, name, kind):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, os.path.splitext(name)[1].lower(), "local/type")
    api.documents.upload_file(file=b"text", file_name=name)
    assert [part.get_content_type() for part in parts_of(wire.requests[0])] == [kind]


@pytest.mark.parametrize("content", [b"short", LARGE + b"longer"], ids=["shrinks", "grows"])
def test_a_file_that_changes_between_attempts_is_not_sent_damaged(connect, wire, tmp_path, content):
    path = tmp_path / "a.bin"
    path.write_bytes(LARGE[::-1])
    wire.script(refusal(429, 0), ok({}))
    api = connect(wire.url, on_retry=lambda notice: path.write_bytes(content))
    with pytest.raises(ValueError, match=r"'a\.bin' was changed"):
        api.documents.upload_file(file=path)
    wire.wait_for_hang_up()
    assert all(len(r.body) < int(r.headers["content-length"]) for r in wire.requests[1:])


@pytest.mark.parametrize(
    "error", [BrokenPipeError(32, "disk"), OSError(5, "disk"), NexusConnectionError("x")], ids=repr
)
@pytest.mark.parametrize("own_session", [False, True])
def test_an_exception_from_a_files_read_passes_through(
    connect, wire, new_session, error, own_session
):
    class Failing(io.BytesIO):
        def read(self, size=-1):
            if self.tell():
                raise error
            return super().read(size)

    api = connect(wire.url, session=new_session() if own_session else None)
    with pytest.raises(type(error)) as caught:
        api.documents.upload_file(file=Failing(LARGE), file_name="a.bin")
    assert caught.value is error
    wire.wait_for_hang_up()
    assert wire.accepted <= 1


def test_an_upload_streams_in_flat_memory_and_closes_its_file(api, wire, tmp_path):
    size, path = 2**26, tmp_path / "large.bin"
    with path.open("wb") as file:
        file.truncate(size)
    wire.keeps_bodies = False
    api.documents.upload_file(file=LARGE, file_name="imports.bin")
    tracemalloc.start()
    api.documents.upload_file(file=path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 16
    assert int(wire.requests[1].headers["content-length"]) > size
    wait_until(lambda: str(path) not in [file.path for file in psutil.Process().open_files()])


def test_a_refusal_that_comes_before_the_upload_ends_is_raised(api, wire):
    wire.reads_bodies = False
    wire.script([*respond(413, headers={"Connection": "close"}), HOLD])
    with pytest.raises(NexusApiError) as caught:
        api.documents.upload_file(file=bytes(16 * 2**20), file_name="a.bin")
    assert caught.value.status == 413
