"""The Developer page shows what is so, in Chromium."""

import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import before_scripts
from tests.support.hex import Hex, eventually
from tests.support.sockets import Socket
from tests.support.speech import SENTENCE, encode, say, words


def click(scope, name, role="button"):
    scope.get_by_role(role, name=name, exact=True).click()


def fail(page, path):
    """Its POSTs are lost. Chromium logs nothing for a request that ends this way."""
    page.route(
        f"**/{path}/",
        lambda route: (
            route.abort("aborted") if route.request.method == "POST" else route.fallback()
        ),
    )
    page.evaluate("console.error = () => {}; null")


@pytest.fixture
def page(server, open_dashboard):
    return open_dashboard(server, "Developer")


def test_the_typing_switch_shows_the_setting(server, page):
    switch = page.get_by_label("Allow devices to type")
    switch.check()
    eventually(lambda: server.get("/v1/capabilities").json["desktop_insert"])
    click(page, "History", "link")
    page.go_back()
    expect(switch).to_be_checked()

    fail(page, "typing")
    switch.click()
    expect(page.get_by_text("The change was not saved")).to_be_visible()
    expect(switch).to_be_checked()

    server.store("devices.allow_typing", False)
    expect(switch).not_to_be_checked()


def test_a_switch_that_is_pressed_before_the_scripts_have_run_is_saved(server, open_dashboard):
    page = open_dashboard(server)
    with before_scripts(page, f"{page.url}developer/"):
        page.get_by_text("Allow devices to type").click()
    expect(page.get_by_label("Allow devices to type")).to_be_checked()
    eventually(lambda: server.get("/v1/capabilities").json["desktop_insert"])


def test_a_self_test_that_cannot_run_leaves_no_old_rows(page):
    click(page, "Run the test")
    expect(page.locator(".steps li").first).to_be_visible()
    fail(page, "test")
    click(page, "Run the test")
    expect(page.get_by_text("The test could not run")).to_be_visible()
    expect(page.locator(".steps li").first).to_be_hidden()


def test_a_connected_device_can_be_cut_off_for_good(server, page):
    token, connected = server.add_device(name="Stubborn bridge"), page.locator("#connected")
    with Socket(server, token) as bridge:
        expect(connected).to_contain_text("The token still works")
        click(connected.locator("tr", has_text="Stubborn bridge"), "Revoke", "link")
        click(page, "Revoke")
        expect(page.locator(".messages")).to_contain_text("Stubborn bridge")
        assert bridge.event() is None
    assert server.get("/health", token=token).status == 401


def test_a_revealed_owner_token_follows_its_replacement(server, open_dashboard):
    first, second = open_dashboard(server, "Developer"), open_dashboard(server, "Developer")
    old = server.token
    click(first, "Reveal")
    expect(first.locator("#owner-token")).to_have_text(old)
    click(second, "Replace token")
    expect(second.get_by_text("There is a new owner token")).to_be_visible()
    eventually(lambda: server.token != old)
    expect(first.locator("#owner-token")).to_have_text(server.token)


def test_signing_out_in_one_tab_signs_the_other_out(server, page, open_dashboard):
    click(open_dashboard(server), "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_tab_that_hears_news_before_it_hears_of_the_sign_out(server, page):
    server.add_device(name="Old news")
    expect(page.locator("#devices")).to_contain_text("Old news")
    # The open stream has the cookie still, so only a panel's refresh can tell.
    page.context.clear_cookies()
    server.add_device(name="Late news")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_example_program_reads_a_stereo_file_at_48_khz(parakeet, open_dashboard, tmp_path):
    program = open_dashboard(parakeet, "Developer").inner_text("#snippet")
    (tmp_path / "speech.wav").write_bytes(encode(say(), rate=48000, layout="stereo"))
    python = Hex(tmp_path, (sys.executable, "-c", program), HEX_TOKEN=parakeet.add_device())
    assert words(python()) == words(SENTENCE)
