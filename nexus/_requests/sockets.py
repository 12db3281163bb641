"""Socket checks that both clients use."""

import socket

from urllib3.util import wait_for_read


def is_readable(sock: socket.socket) -> bool:
    """Whether a read would return at once. On an idle socket, that means the peer closed it."""
    return wait_for_read(sock, timeout=0)
