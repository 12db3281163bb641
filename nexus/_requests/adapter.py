"""The session that a client uses when the caller does not pass one."""

from __future__ import annotations

from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.cookies import RequestsCookieJar

from nexus._requests.connections import POOL_CLASSES, IdleConnections
from nexus._requests.network import Network


class _NoCookies(RequestsCookieJar):
    """Keeps no cookie, and so never takes the jar's lock, which Ctrl-C could leave held."""

    def extract_cookies(self, response: Any, request: Any) -> None:
        pass


class NetworkAdapter(HTTPAdapter):
    """Uses the client's one TLS context. requests would load the CA bundle for each connection."""

    def __init__(self, network: Network, idle_limit: int = 1) -> None:
        self._network = network
        super().__init__(pool_maxsize=idle_limit)

    def new_session(self) -> requests.Session:
        session = requests.Session()
        session.trust_env, session.cookies = False, _NoCookies()
        session.mount("http://", self)
        session.mount("https://", self)
        return session

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, _ = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, {"ssl_context": self._network.load_tls()} if self._network.uses_tls else {}

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """Nothing to do: the context always verifies."""

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        if proxy.startswith("https:"):
            options["proxy_ssl_context"] = self._network.load_tls()
        return super().proxy_manager_for(proxy, **options)


class PooledAdapter(NetworkAdapter):
    """Keeps one pool of our own connections, for one origin."""

    def __init__(self, network: Network, idle_limit: int) -> None:
        super().__init__(network, idle_limit)
        self.poolmanager.pool_classes_by_scheme = POOL_CLASSES
        self._pool: Any = None
        self._is_closed = False

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        if self._pool is None:  # the origin and the settings never change, so one look-up will do
            self._pool = super().get_connection_with_tls_context(*args, **kwargs)
            if self._is_closed:
                self.close()
        return self._pool

    def request_url(self, request: requests.PreparedRequest, proxies: Any) -> str:
        """The request's target. Without a proxy, there is no need to parse the URL three times."""
        if proxies:
            return super().request_url(request, proxies)
        return "/" + str(request.url).split("/", 3)[3]

    def build_response(self, req: requests.PreparedRequest, resp: Any) -> requests.Response:
        """Only what we and the instrumentors read. The rest is a twentieth of a small call."""
        response = requests.Response()
        response.status_code, response.raw, response.request = resp.status, resp, req
        # `keep_body_unread` changes the headers of a redirect, so only those need a copy.
        response.headers = resp.headers.copy() if resp.status // 100 == 3 else resp.headers
        response.url, response.reason = req.url or "", resp.reason
        return response

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        if isinstance(manager, urllib3.ProxyManager):  # a SOCKS manager needs its own classes
            manager.pool_classes_by_scheme = POOL_CLASSES
        return manager

    def close(self) -> None:
        """Close the idle connections. urllib3's own `close` would fail the calls in progress."""
        self._is_closed = True
        if isinstance(idle := getattr(self._pool, "pool", None), IdleConnections):
            idle.retire()
        else:
            super().close()
