"""TLS and proxies, set in the environment and alike for both clients."""

import base64
import contextlib
import socket
import ssl
import sys
import time
import traceback

import psutil
import pytest
import trustme

from nexus import NexusConnectionError, NexusError
from tests.support.turns import ask, events_of, frames_of, resuming, sse
from tests.support.wire import FIN, FRAMINGS, RST, Wire, ok, respond, tunnel

BASIC = "Basic " + base64.b64encode(b"user:s3cret/").decode()


@pytest.fixture
def proxy():
    with contextlib.closing(Wire()) as proxy:
        proxy.with_password = proxy.url.replace("://", "://user:s3cret%2F@")
        yield proxy


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_private_authority_is_trusted(connect, secure_wire, monkeypatch, tmp_path, variable):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
    api = connect(secure_wire.url)
    assert [api.request("GET", "/x"), api.request("POST", "/x")] == [{}, {}]
    assert secure_wire.accepted == 1


@pytest.mark.parametrize("bundle", ["", "false", "other.pem"])
def test_verification_is_never_off(connect, secure_wire, monkeypatch, tmp_path, bundle):
    monkeypatch.chdir(tmp_path)
    trustme.CA().cert_pem.write_to_path("other.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", bundle)
    monkeypatch.setenv("PYTHONHTTPSVERIFY", "0")
    with pytest.raises(NexusConnectionError, match=r"CERTIFICATE_VERIFY_FAILED|bundle"):
        connect(secure_wire.url, max_retries=0).agents.get("a1")
    assert not secure_wire.requests


def test_a_certificate_for_another_name_is_refused(connect, secure_wire, authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("other.test").configure_cert(context)
    with contextlib.closing(Wire(context)) as impostor:
        with pytest.raises(NexusConnectionError, match="mismatch"):
            connect(impostor.url, max_retries=0).agents.get("a1")
        assert not impostor.requests


@pytest.mark.parametrize("framing", FRAMINGS)
def test_responses_and_cut_streams_work_over_tls(connect, secure_wire, framing):
    frames = frames_of("a", "b")
    cuts = [sse(*events_of(frames)[:3], 0.01, framing=framing, end=end) for end in (FIN, RST)]
    slow = respond(200, b"[1", 0.01, b"]", framing=framing)
    secure_wire.script(slow, cuts[0], resuming(frames), cuts[1], resuming(frames))
    api = connect(secure_wire.url)
    assert api.request("POST", "/x") == [1]
    assert [ask(api).final_message().text for _ in cuts] == ["ab", "ab"]


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "http_proxy", "ALL_PROXY"])
def test_a_proxy_is_the_one_set_when_the_client_was_built(
    connect, wire, proxy, monkeypatch, variable
):
    direct = connect(wire.url)
    monkeypatch.setenv(variable, proxy.with_password)
    proxied = connect(wire.url)
    direct.agents.get("direct")
    monkeypatch.delenv(variable)
    proxied.agents.get("a/b")
    [request] = proxy.requests
    assert request.target == f"{wire.url}/api/public/v1/agents/a%2Fb"
    assert request.headers["proxy-authorization"] == BASIC
    assert [request.path for request in wire.requests] == ["/agents/direct"]


@pytest.mark.parametrize("form", ["{}", "http://{}/", " http://{}\n"])
def test_a_proxy_works_as_people_write_it(connect, wire, proxy, monkeypatch, form):
    monkeypatch.setenv("HTTP_PROXY", form.format(f"localhost:{proxy.address[1]}"))
    proxy.script(ok("proxied"))
    assert connect(wire.url).request("GET", "/x") == "proxied"


def test_no_proxy_is_honoured(connect, wire, proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    monkeypatch.setenv("NO_PROXY", "localhost,127.0.0.1")
    connect(wire.url).agents.get("a1")
    assert (wire.accepted, proxy.accepted) == (1, 0)


def test_a_tunnel_sees_no_key_and_the_server_no_proxy_password(
    connect, secure_wire, proxy, monkeypatch
):
    monkeypatch.setenv("HTTPS_PROXY", proxy.with_password)
    proxy.script(tunnel(secure_wire))
    api = connect(secure_wire.url, api_key="the-key")
    assert [api.request("GET", "/x"), api.request("POST", "/x")] == [{}, {}]
    [opening] = proxy.requests
    assert (opening.method, opening.target) == ("CONNECT", secure_wire.url.removeprefix("https://"))
    assert opening.headers["proxy-authorization"] == BASIC
    assert "the-key" not in str(opening.fields)
    assert secure_wire.requests[0].headers["api-key"] == "the-key"
    assert "proxy-authorization" not in secure_wire.requests[0].headers


def test_a_tunnel_sees_no_key_of_the_callers_session(
    connect, secure_wire, proxy, new_session, flavour
):
    session = new_session({"API-Key": "the-key"}, proxy=proxy.url)
    if flavour == "sync":
        session.proxies = {"https": proxy.url}
    proxy.script(respond(403))
    with pytest.raises(NexusConnectionError):
        connect(secure_wire.url, session=session, max_retries=0).agents.get("a1")
    assert proxy.methods == ["CONNECT"]
    assert "api-key" not in proxy.requests[0].headers


@pytest.mark.parametrize("reply", [respond(407), [RST]], ids=["refuses", "resets"])
def test_a_failing_proxy_does_not_show_its_password(
    connect, secure_wire, proxy, monkeypatch, reply
):
    monkeypatch.setenv("HTTPS_PROXY", proxy.with_password)
    proxy.script(reply)
    with pytest.raises(NexusConnectionError) as caught:
        connect(secure_wire.url, max_retries=0).agents.get("a1")
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))
    assert not secure_wire.accepted


@pytest.mark.parametrize("password", ["s3cret/", "s3cret#", "s3cret?"])
def test_a_malformed_proxy_is_refused_and_not_echoed(connect, wire, proxy, monkeypatch, password):
    monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("://", f"://localhost:{password}@"))
    with pytest.raises(ValueError, match=r"HTTP_PROXY .* percent-encoded") as caught:
        connect(wire.url)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("password", "sent"),
    [("pä", b"p\xe4"), ("пароль€", "пароль€".encode()), ("%E2%82%AC%3A", "€:".encode())],
)
def test_a_proxy_password_may_be_in_any_script(connect, wire, proxy, monkeypatch, password, sent):
    monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("://", f"://user:{password}@"))
    connect(wire.url).request("GET", "/x")
    basic = proxy.requests[0].headers["proxy-authorization"].removeprefix("Basic ")
    assert base64.b64decode(basic) == b"user:" + sent


def test_such_a_password_in_the_callers_session_is_not_shown(
    connect, wire, proxy, new_session, flavour
):
    url = proxy.url.replace("://", "://user:s3cret€@")
    session = new_session(proxy=url)
    if flavour == "sync":
        session.proxies = {"http": url}
    with pytest.raises(NexusConnectionError, match="proxy password") as caught:
        connect(wire.url, session=session, max_retries=0).request("GET", "/x")
    assert "s3cret" not in repr(caught.value)
    assert caught.value.__context__ is None


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "ftp"])
def test_a_proxy_that_cannot_be_used_is_named(connect, wire, proxy, monkeypatch, scheme):
    monkeypatch.setitem(sys.modules, "socks", None)
    monkeypatch.setenv("ALL_PROXY", proxy.with_password.replace("http", scheme))
    with pytest.raises(ValueError, match="ALL_PROXY") as caught:
        connect(wire.url)
    assert "s3cret" not in repr(caught.value)


@pytest.mark.parametrize("origin", ["http://nexus.test", "https://nexus.test"])
def test_a_proxy_may_use_tls_itself(connect, secure_wire, monkeypatch, origin):
    monkeypatch.setenv("ALL_PROXY", secure_wire.url)
    secure_wire.script(respond(403))
    with pytest.raises(NexusError, match="403"):
        connect(origin, max_retries=0).request("GET", "/x")
    assert secure_wire.methods == ["CONNECT" if origin.startswith("https") else "GET"]


def test_the_ca_bundle_is_loaded_once(connect, secure_wire, tmp_path):
    secure_wire.script(ok(1, framing="close"))
    api = connect(secure_wire.url)
    api.request("GET", "/x")
    (tmp_path / "ca.pem").unlink()
    assert api.request("GET", "/x") == 1
    assert secure_wire.accepted == 2


@pytest.mark.parametrize(("idle", "connections"), [(1, 1), (9, 2)])
@pytest.mark.parametrize("own_session", [False, True])
def test_a_connection_is_retired_before_the_server_closes_it(
    connect, wire, new_session, skip_ahead, monkeypatch, idle, connections, own_session
):
    api = connect(wire.url, session=new_session() if own_session else None)
    monkeypatch.setattr("aiohttp.connector.monotonic", time.monotonic)
    wire.script(ok({}, headers={"Keep-Alive": "max=100, timeout=10"}))
    api.request("POST", "/x")
    skip_ahead(idle)(None)
    api.request("POST", "/x")
    assert wire.accepted == connections


def test_an_idle_socket_is_probed_within_a_minute(api, wire):
    api.request("GET", "/x")
    [ours] = [each for each in psutil.Process().net_connections() if each.raddr == wire.address]
    with socket.fromfd(ours.fd, socket.AF_INET, socket.SOCK_STREAM) as sock:
        assert sock.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        idle = getattr(socket, "TCP_KEEPIDLE", None) or socket.TCP_KEEPALIVE
        assert sock.getsockopt(socket.IPPROTO_TCP, idle) <= 60
