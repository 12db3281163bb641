"""How both clients look after their sockets."""

from __future__ import annotations

import functools
import math
import re
import socket

from urllib3.util import wait_for_read

_ADVERTISED_TIMEOUT = r"(?ai)\btimeout\s*=\s*\"?(\d{1,9}(\.\d+)?)"
_LARGEST_MARGIN = 2.0  # seconds
# Probe after 30 s of silence, and give up a minute later. macOS has its own name for the first.
_PROBES = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 15, "TCP_KEEPCNT": 4}


def is_readable(sock: socket.socket) -> bool:
    """Whether a read would return at once. On an idle socket, that means the peer closed it."""
    return wait_for_read(sock, timeout=0)


def enable_keepalive(sock: socket.socket) -> None:
    """Send TCP probes, so that a NAT does not forget a call that is silent for minutes."""
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _PROBES.items():
        if hasattr(socket, name):  # each system has only some of them
            try:
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
            except OSError as error:
                if error.errno is None:  # not the system's refusal: a signal handler raised it
                    raise


@functools.lru_cache(maxsize=16)
def safe_idle_time(keep_alive_header: str | None) -> float:
    """How long a connection may be idle and still be reused, in seconds.

    A request that is sent just as the server closes the connection fails, and a write that failed
    that way cannot be retried. The margin covers the time that both messages spend in transit.
    """
    advertised = keep_alive_header and re.search(_ADVERTISED_TIMEOUT, keep_alive_header)
    if not advertised:
        return math.inf
    seconds = float(advertised[1])
    return seconds - min(seconds / 2, _LARGEST_MARGIN)
