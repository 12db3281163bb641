"""A loopback HTTP proxy that plays a load balancer, or a broken network."""

import contextlib
import itertools
import re
import socket
import socketserver
import threading
from urllib.parse import urlsplit


class Proxy(socketserver.ThreadingTCPServer):
    """Passes each request to the next of `urls`, unless it `is_down` or `is_silent`."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, *urls):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.is_down = self.is_silent = False
        self._ports = itertools.cycle([urlsplit(url).port for url in urls])
        self._clients = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.cut()
        self.server_close()

    def cut(self):
        """Drop every open connection."""
        for client in self._clients.copy():
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def finish_request(self, client, address):
        self._clients.add(client)
        with contextlib.suppress(OSError):
            head = client.recv(2**16)
            if self.is_silent:
                while client.recv(2**16):
                    pass
            elif head and not self.is_down:
                with socket.create_connection(("127.0.0.1", next(self._ports))) as server:
                    server.sendall(_as_last_request(head))
                    threading.Thread(target=_copy, args=[client, server], daemon=True).start()
                    _copy(server, client)
        self._clients.discard(client)


def _as_last_request(head):
    """With one request for each connection, every request is balanced."""
    head = re.sub(rb"\r\nConnection: keep-alive", b"", head, count=1, flags=re.IGNORECASE)
    return head.replace(b"\r\n", b"\r\nConnection: close\r\n", 1)


def _copy(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)
