"""Headless Chromium, and the example's page on two workers.

A module has its own `backend` fixture if it needs another than this one.
"""

import contextlib
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from interop.browser.chat_page import ChatPage
from interop.browser.proxy import Proxy
from interop.browser.servers import EXAMPLE, Workers
from nexus import NexusClient
from nexus.testing import LocalNexus

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session", autouse=True)
def _built_page():
    subprocess.run(["npm", "run", "--silent", "build"], cwd=EXAMPLE / "page", check=True)


@pytest.fixture(scope="module")  # not longer: Playwright keeps an event loop running
def chromium():
    executable = shutil.which("chromium")
    assert executable, "These tests need `chromium` on PATH, such as Debian's package of that name"
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=executable, args=flags)


@pytest.fixture(scope="module")
def nexus():
    with LocalNexus(keep_alive=0.2) as nexus:
        yield nexus


@pytest.fixture
def inbox(nexus):
    """What the support team does in Nexus."""
    with NexusClient(nexus.api_key, base_url=nexus.url) as client:
        yield client.conversations


@pytest.fixture(scope="module")
def backend():
    return "fastapi"


@pytest.fixture(scope="module")
def workers(backend, nexus):
    with Workers(backend, nexus, count=2) as workers:
        yield workers


@pytest.fixture
def site(workers, nexus):
    """What the browser talks to. No two requests in a row reach the same worker."""
    with Proxy(*workers.urls) as proxy:
        yield proxy
    nexus.release()


@pytest.fixture
def open_page(chromium):
    """Opens a URL in a tab `beside` a page, or in a new browser with any cookies of `like`.

    The browser's clock runs, and a test can move it forward. No script may fail.
    """
    failures = []
    with contextlib.ExitStack() as stack:

        def open_page(url, *, like=None, beside=None, **options):
            if beside:
                browser = beside.tab.context
            else:
                browser = stack.enter_context(chromium.new_context(**options))
                browser.add_cookies(like.tab.context.cookies() if like else [])
                browser.clock.install()
            page = ChatPage(browser.new_page())
            page.tab.on("pageerror", lambda error: failures.append(error))
            page.tab.goto(url)
            expect(page.box).to_be_visible()
            return page

        yield open_page
    assert failures == []


@pytest.fixture
def page(site, open_page):
    return open_page(site.url)
