"""Chromium on the dashboard. Anything in its console fails the test."""

import asyncio
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.hex import PATIENCE, eventually
from tests.support.programs import need
from tests.support.speech import encode, join, say, silence

expect.set_options(timeout=PATIENCE * 1000)
FAILED_REQUEST = "Failed to load resource", "htmx:", "Response Status Error Code"


@contextmanager
def before_scripts(page, address):
    """Goes to that address, and lets its scripts finish only after the block."""
    held = []
    page.wait_for_load_state()
    page.route("**/controls.js", lambda route: held.append(route))
    page.evaluate("url => location.assign(url)", address)
    yield
    # Playwright calls a route's handler only during a call of ours.
    eventually(lambda: page.evaluate("true") and held)
    held.pop().continue_()


@pytest.fixture(scope="session")
def _launched(tmp_path_factory):
    microphone = tmp_path_factory.mktemp("chromium") / "microphone.wav"
    microphone.write_bytes(encode(join(silence(1), say(), silence(2)), rate=48000))
    arguments = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need("chromium"), args=arguments)
        loop = asyncio.get_running_loop()
        yield browser, loop
        asyncio._set_running_loop(loop)


@pytest.fixture(scope="module")
def chromium(_launched):
    """Playwright leaves its event loop marked as running, which would trouble later files."""
    browser, loop = _launched
    asyncio._set_running_loop(loop)
    yield browser
    asyncio._set_running_loop(None)


@pytest.fixture
def open_dashboard(chromium):
    context = chromium.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(PATIENCE * 1000)
    complaints = []
    context.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    context.on("weberror", lambda error: complaints.append(error.error))
    context.on("dialog", lambda dialog: dialog.accept())

    def open_dashboard(server, link=None):
        page = context.new_page()
        page.goto(server.control("sign-in-link").json["link"])
        if link:
            page.get_by_role("navigation").get_by_role("link", name=link).click()
            page.wait_for_load_state()
        return page

    expected = []
    # Chromium and htmx log each request that fails.
    open_dashboard.expect_failures = lambda: expected.extend(FAILED_REQUEST)
    yield open_dashboard
    seen = [each for each in complaints if not str(each).startswith(tuple(expected))]
    context.close()
    assert seen == []
