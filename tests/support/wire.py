"""A server that sends exactly the bytes that a test scripts, and fails exactly where it says.

A *reply* is a list of steps, or a function from the `Request` to one. A step is bytes to send,
seconds to pause, an `Event` to wait for, or a function of the socket, such as `FIN`, `RST` and
`HOLD`. After its last step the connection waits for another request.
"""

import contextlib
import email
import email.policy
import json
import select
import socket
import struct
import threading
import time
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

FRAMINGS = ("length", "chunked", "close")
PATIENCE = 20  # seconds; only a failing test waits this long


@dataclass
class Request:
    method: str
    target: str
    fields: list  # (name in lower case, value), repeats kept
    connection: int
    body: bytes = b""

    @property
    def headers(self):
        return dict(self.fields)

    @property
    def path(self):
        return urlsplit(self.target).path.removeprefix("/api/public/v1")

    @property
    def query(self):
        return parse_qsl(urlsplit(self.target).query, keep_blank_values=True)

    @property
    def json(self):
        return json.loads(self.body)


class Wire:
    """Responds with the replies given to `script`, in order. The last one repeats."""

    def __init__(self, tls=None):
        self.requests = []
        self.accepted = 0
        self.reads_bodies = self.keeps_bodies = True
        self._tls = tls
        self._replies = [ok({})]
        self._sockets = set()
        self._threads = []
        self._lock = threading.Lock()
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self.address = self._listener.getsockname()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.address[1]}"
        self._closing = False
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def script(self, *replies):
        """Start afresh with these replies."""
        self._replies, self.requests = list(replies), []

    @property
    def methods(self):
        return [request.method for request in self.requests]

    def wait_for_hang_up(self):
        """Fail unless every connection ends."""
        wait_until(lambda: not self._sockets)

    def close(self):
        self._closing = True
        socket.create_connection(self.address).close()  # wakes the acceptor
        self._acceptor.join()
        self._listener.close()
        for sock in list(self._sockets):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(sock, socket.SHUT_RDWR)
        for thread in self._threads:
            thread.join(PATIENCE)

    def _accept(self):
        while True:
            sock, _ = self._listener.accept()
            if self._closing:
                return sock.close()
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self._tls:
                sock = self._tls.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
            self._sockets.add(sock)
            self.accepted += 1
            thread = threading.Thread(target=self._serve, args=[sock, self.accepted], daemon=True)
            self._threads.append(thread)
            thread.start()

    def _serve(self, sock, number):
        with contextlib.suppress(OSError, EOFError), sock, sock.makefile("rb") as file:
            while line := file.readline():
                request = self._read(line, file, number)
                with self._lock:
                    self.requests.append(request)
                    reply = self._replies.pop(0) if self._replies[1:] else self._replies[0]
                for step in reply(request) if callable(reply) else reply:
                    _perform(step, sock)
        self._sockets.discard(sock)

    def _read(self, line, file, number):
        method, target, _ = line.decode().split(" ")
        fields = []
        while field := file.readline().decode("latin-1").rstrip("\r\n"):
            name, _, value = field.partition(": ")
            fields.append((name.lower(), value))
        request = Request(method, target, fields, number)
        left = int(request.headers.get("content-length", 0)) if self.reads_bodies else 0
        if self.keeps_bodies:
            request.body = file.read(left)
        while not self.keeps_bodies and (piece := file.read(min(left, 2**16))):
            left -= len(piece)
        return request


def _perform(step, sock):
    match step:
        case bytes():
            sock.sendall(step)
        case float():
            time.sleep(step)
        case threading.Event():
            step.wait(PATIENCE)
        case _:
            step(sock)


def FIN(sock):
    """Close the connection in good order."""
    raise EOFError


def RST(sock):
    """Reset the connection."""
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    raise EOFError


def HOLD(sock):
    """Say nothing more, until the client hangs up."""
    while sock.recv(2**16):
        pass
    raise EOFError


def tunnel(wire):
    """A proxy's reply to CONNECT. Whatever was asked for, it leads to `wire`."""

    def relay(near):
        with socket.create_connection(wire.address) as far:
            while True:
                source = select.select([near, far], [], [])[0][0]
                if not (data := source.recv(2**16)):
                    raise EOFError
                (far if source is near else near).sendall(data)

    return [b"HTTP/1.1 200 Connection established\r\n\r\n", relay]


def header_block(status=200, headers=None, *, framing="chunked", length=0):
    fields = {
        "length": {"Content-Length": length},
        "chunked": {"Transfer-Encoding": "chunked"},
        "close": {"Connection": "close"},
    }[framing]
    lines = "".join(f"{name}: {value}\r\n" for name, value in {**(headers or {}), **fields}.items())
    return f"HTTP/1.1 {status} Status\r\n{lines}\r\n".encode()


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


def respond(status=200, *body, headers=None, framing="length", end=None):
    """A whole response. Its body is steps, or JSON; an `end` step takes the place of its ending."""
    if body and isinstance(body[0], dict | list):
        body = [json.dumps(body[0]).encode()]
        headers = {"Content-Type": "application/json", **(headers or {})}
    length = sum(len(step) for step in body if isinstance(step, bytes)) + (end is not None)
    if framing == "chunked":
        body = [chunk(step) if isinstance(step, bytes) else step for step in body if step]
    ending = [end] if end else {"length": [], "chunked": [chunk(b"")], "close": [FIN]}[framing]
    return [header_block(status, headers, framing=framing, length=length), *body, *ending]


def ok(data, meta=None, **options):
    envelope = {"success": True, "data": data} | ({} if meta is None else {"meta": meta})
    return respond(200, envelope, **options)


def refusal(status, retry_after=None, **error):
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    error = {"code": "REFUSED", "message": "No.", **error}
    return respond(status, {"success": False, "error": error}, headers=headers)


def parts_of(request):
    prefix = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    return list(
        email.message_from_bytes(prefix + request.body, policy=email.policy.HTTP).iter_parts()
    )


def bytes_of(reply):
    return b"".join(step for step in reply if isinstance(step, bytes))


def drip(piece=b" "):
    """A step that sends `piece` again and again, so only a wall-clock deadline ends the wait."""

    def send(sock):
        while True:
            sock.sendall(piece)
            time.sleep(0.005)

    return send


def endless(status=200, headers=None, framing="length"):
    """A response whose body never ends."""
    head = header_block(status, headers, framing=framing, length=10**8)
    return [head, drip(chunk(b" ") if framing == "chunked" else b" ")]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never became true"
        time.sleep(0.002)
