"""What both clients do alike to reach a server: its proxy, its certificates, and keep-alive."""

from __future__ import annotations

import contextlib
import copy
import functools
import math
import os
import re
import socket
import ssl
import threading
from urllib.parse import quote, unquote

import requests.utils
from urllib3.util import parse_url, wait_for_read

from nexus._core.process import PerProcess

_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
_ADVERTISED_TIMEOUT = r"(?ai)\btimeout\s*=\s*\"?(\d{1,9}(\.\d+)?)"
_LARGEST_MARGIN = 2.0  # seconds
# Probe after 30 s of silence, and give up a minute later. macOS has its own name for the first.
_PROBES = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 15, "TCP_KEEPCNT": 4}


class Network:
    """How to reach one origin, by the machine's settings. Certificates are always verified.

    Attributes:
        proxy: The proxy's URL, if there is one. It may hold a password.
        uses_tls: Whether the origin or the proxy needs TLS.
        tls: The context for that, once `load_tls` has run.
    """

    def __init__(self, base_url: str, *, allows_socks: bool) -> None:
        self._allows_socks = allows_socks
        self._choose_route(base_url)
        self.tls: ssl.SSLContext | None = None
        bundles = (os.environ.get(name, "").strip() for name in _BUNDLE_VARIABLES)
        self._ca_bundle = next(filter(None, bundles), requests.utils.DEFAULT_CA_BUNDLE_PATH)
        self._loading = PerProcess(threading.Lock)

    def to(self, url: str) -> Network:
        """How to reach another origin, with the same certificates."""
        other = copy.copy(self)
        other._choose_route(url)
        return other

    def _choose_route(self, url: str) -> None:
        proxy = requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url))
        self.proxy = _proxy_url(proxy, self._allows_socks) if proxy else None
        self.uses_tls = any(each.startswith("https:") for each in (url, self.proxy or ""))

    def load_tls(self) -> ssl.SSLContext:
        """The one context of this client. Loading it costs many times more than a handshake."""
        with self._loading.get():  # a program's first calls often come at once
            self.tls = self.tls or _tls_context(self._ca_bundle)
        return self.tls


def _tls_context(ca_bundle: str) -> ssl.SSLContext:
    if os.path.isdir(ca_bundle):
        return ssl.create_default_context(capath=ca_bundle)
    try:
        return ssl.create_default_context(cafile=ca_bundle)
    except OSError as error:
        raise OSError(f"Cannot load the CA bundle {ca_bundle}: {error}") from None


def _proxy_url(setting: str, allows_socks: bool) -> str:
    """A proxy variable as a URL. The parser's own error is dropped, as it shows the password."""
    url = setting.strip() if "://" in setting else f"http://{setting.strip()}"
    parts = None
    with contextlib.suppress(ValueError):
        parts = parse_url(url)
    if parts is None or not parts.host or parts.query or parts.fragment:
        problem = "is not a URL. In a password, characters such as / ? # must be percent-encoded"
    elif parts.scheme in ("http", "https"):
        return parts._replace(auth=parts.auth and _as_latin_1(parts.auth)).url
    elif not (parts.scheme or "").startswith("socks"):
        problem = "must start with http:// or https://"
    elif allows_socks:
        return url
    else:
        problem = (
            "names a SOCKS proxy, which only the sync client can use, and only with PySocks "
            "installed. Name an HTTP proxy, or add the service's host to NO_PROXY"
        )
    names = [n for n, v in os.environ.items() if v == setting and n.lower().endswith("_proxy")]
    raise ValueError(f"The proxy setting {' and '.join(names) or 'of this system'} {problem}.")


def _as_latin_1(auth: str) -> str:
    """A user and password that both libraries can send. They only encode as Latin-1.

    Text beyond Latin-1 is replaced by its UTF-8 bytes, which is how curl and browsers send it.
    """
    if max(unquote(auth)) <= "\xff":
        return auth
    return ":".join(quote(unquote(part, "latin-1"), safe="") for part in auth.split(":", 1))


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
