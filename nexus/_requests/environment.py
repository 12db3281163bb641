"""The machine's proxy and certificate settings, read once, and alike for both clients."""

from __future__ import annotations

import contextlib
import os

import requests.utils
from urllib3.util import parse_url

from nexus._core.record import record

_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")


@record
class Network:
    """How to reach one origin. Certificates are always verified."""

    proxy: str | None  # may hold a password
    ca_bundle: str  # a file or a directory

    @classmethod
    def from_environment(cls, base_url: str) -> Network:
        proxy = requests.utils.select_proxy(base_url, requests.utils.get_environ_proxies(base_url))
        bundles = (os.environ.get(name, "").strip() for name in _BUNDLE_VARIABLES)
        return cls(
            proxy=_proxy_url(proxy) if proxy else None,
            ca_bundle=next(filter(None, bundles), requests.utils.DEFAULT_CA_BUNDLE_PATH),
        )


def _proxy_url(setting: str) -> str:
    """A proxy variable as a URL. The parser's own error would show the password."""
    url = setting.strip() if "://" in setting else f"http://{setting.strip()}"
    with contextlib.suppress(ValueError):
        if (parts := parse_url(url)).host and not parts.query and not parts.fragment:
            return url
    raise ValueError(
        "The proxy variable (HTTPS_PROXY or the like) is not a URL. "
        "In a password, characters such as / ? # must be percent-encoded."
    )
