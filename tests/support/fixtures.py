"""Fixtures for tests on the scripted server."""

import contextlib
import ssl
import time

import aiohttp
import pytest
import requests
import trustme

from nexus._core.flow.steps import Sleep
from tests.support.wire import Wire

__all__ = ["api", "authority", "new_session", "secure_wire", "skip_ahead", "waits", "wire"]


@pytest.fixture
def wire():
    with contextlib.closing(Wire()) as wire:
        yield wire


@pytest.fixture
def api(wire, connect):
    """A client of `wire`, with the default options."""
    return connect(wire.url)


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def secure_wire(authority, tmp_path, monkeypatch):
    """A server with a certificate from a private authority, which `REQUESTS_CA_BUNDLE` names."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.delenv("CURL_CA_BUNDLE", raising=False)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    with contextlib.closing(Wire(context)) as wire:
        yield wire


@pytest.fixture
def new_session(flavour, loop):
    """Builds a session of the caller's own, of the kind that the client under test takes."""
    with contextlib.ExitStack() as stack:

        def new_session(headers=None, cookies=None, **options):
            if flavour == "sync":
                session = stack.enter_context(requests.Session())
                session.headers.update(headers or {})
                session.cookies.update(cookies or {})
                return session

            def build():
                jar = aiohttp.CookieJar(unsafe=True)  # else it ignores a host that is an address
                jar.update_cookies(cookies or {})
                return aiohttp.ClientSession(headers=headers, cookie_jar=jar, **options)

            session = loop.call(build)
            stack.callback(loop.call, session.close)
            return session

        yield new_session


@pytest.fixture
def waits(monkeypatch):
    """The waits before each retry and resume, which are noted here in place of being waited."""
    waits = []

    def note(seconds):
        waits.append(seconds)
        return Sleep(0)

    monkeypatch.setattr("nexus._core.http.retry.Sleep", note)
    return waits


@pytest.fixture
def skip_ahead(monkeypatch):
    """Makes a step that moves the clock on, for both clients, by so many seconds."""
    real, skipped = time.monotonic, []
    monkeypatch.setattr(time, "monotonic", lambda: real() + sum(skipped))
    return lambda seconds: lambda sock: skipped.append(seconds)
