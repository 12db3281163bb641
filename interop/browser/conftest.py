"""Headless Chromium, and the example's page under each server."""

import contextlib
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from interop.browser.servers import COMMANDS, EXAMPLE, serving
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


@pytest.fixture(scope="module", params=COMMANDS)
def url(request, nexus):
    with serving(request.param, nexus) as url:
        yield url


@pytest.fixture
def open_page(chromium, url, nexus):
    """Opens the page in a browser with cookies of its own. No script on it may fail."""
    failures = []
    with contextlib.ExitStack() as stack:

        def open_page():
            page = stack.enter_context(chromium.new_context()).new_page()
            page.on("pageerror", lambda error: failures.append(error))
            with page.expect_response("**/stream"):
                page.goto(url)
            return page

        yield open_page
    nexus.release()
    assert failures == []


@pytest.fixture
def page(open_page):
    return open_page()
