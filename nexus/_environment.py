"""The machine's proxy and certificate settings, read once, and alike for both clients."""

from __future__ import annotations

import os

import attrs
import requests.certs
import requests.utils

_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")


@attrs.frozen
class Network:
    """How to reach one origin. Certificates are always verified."""

    proxy: str | None = attrs.field(repr=False)  # may hold a password
    ca_bundle: str  # a file or a directory

    @classmethod
    def from_environment(cls, base_url: str) -> Network:
        proxy = requests.utils.select_proxy(base_url, requests.utils.get_environ_proxies(base_url))
        bundles = (os.environ.get(name, "").strip() for name in _BUNDLE_VARIABLES)
        return cls(
            proxy=requests.utils.prepend_scheme_if_needed(proxy, "http") if proxy else None,
            ca_bundle=next(filter(None, bundles), requests.certs.where()),
        )
