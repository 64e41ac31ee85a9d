"""Another server on 127.0.0.1, which the owner's browser visits, gets nothing that lets it in."""

import logging
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from playwright.sync_api import expect

from hexsite.dashboard import logs, secret_path
from tests.support.hex import eventually
from tests.support.meetings import imported, once
from tests.support.sockets import upgrade_refusal
from tests.support.speech import say
from tests.support.tunnel import tunnel
from tests.support.visitor import Visitor, new_link


class Neighbour(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.headers)
        self.send_response(200)
        for name, value in {"Content-Type": "text/html", **self.server.answer}.items():
            self.send_header(name, value)
        self.end_headers()

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def listening(port):
    with ThreadingHTTPServer(("127.0.0.1", port), Neighbour) as server:
        server.seen, server.answer, server.url = [], {}, f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def neighbour():
    with listening(0) as server:
        yield server


def heading(page):
    return expect(page.get_by_role("heading", level=1))


def test_another_port_gets_nothing_and_spoils_nothing(app, open_dashboard, neighbour):
    page, ours = open_dashboard(app), f"http://127.0.0.1:{app.port}"
    root = secret_path.split(new_link(app))[0]
    [session] = [each for each in page.context.cookies() if "session" in each["name"]]
    neighbour.answer = {"Set-Cookie": f"{session['name']}=spoiled; Path=/"}
    for path in ("/dashboard/", "/", "/admin/", f"/{'0' * 32}/dashboard/"):
        with page.expect_navigation():
            page.evaluate("url => location.assign(url)", neighbour.url + path)
        assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    sent = "".join(map(str, neighbour.seen))
    assert session["value"] not in sent
    assert root not in sent

    loot = {"Cookie": neighbour.seen[-1]["Cookie"], "Origin": ours}
    for path in ("/dashboard/", "/dashboard/updates/", "/dashboard/sign-in/", "/dashboard/no"):
        reply = app.get(path, token=None, headers={**loot, "Accept": "text/html"})
        assert b"Sign out" not in reply.body
        assert root not in f"{reply.headers}{reply.body}"
    assert upgrade_refusal(app, None, "/dashboard/microphone/", headers=loot) == (403, "forbidden")

    page.goto(f"{ours}/{'0' * 32}/dashboard/")
    heading(page).to_have_text("Sign in")
    page.goto(neighbour.url)
    page.evaluate("url => location.assign(url)", f"{ours}/dashboard/history/")
    heading(page).to_have_text("History")


def test_an_open_tab_sends_nothing_to_whoever_takes_the_port(scripted, open_dashboard):
    server = scripted().start(command="start")
    meeting = once(server, imported(server, say()))["meeting"]["id"]
    page = open_dashboard(server)
    open_dashboard.expect_failures()
    page.goto(f"http://127.0.0.1:{server.port}/dashboard/meetings/{meeting}/")
    notes, state = page.locator("#own-notes"), page.locator("#own-notes-state")
    page.wait_for_function("() => document.querySelector('audio').buffered.length")
    server.stop()
    expect(page.locator("html")).to_have_attribute("data-server", "offline")
    with listening(server.port) as impostor:
        notes.fill("Ask about the wombat.")
        page.locator("#bookmark-playing").click()
        expect(page.locator("#trouble")).to_contain_text("That did not go through.")
        expect(state).to_have_text("Not saved")
        asked = len(impostor.seen)
        eventually(lambda: len(impostor.seen) > asked)
    sent = "".join(map(str, impostor.seen))
    assert "hexsite_session" not in sent
    assert not secret_path.SHAPE.search(sent)
    assert "Content-Length" not in sent
    server.start(command="start", port=server.port)
    expect(state).to_have_text("Saved")


def test_a_file_is_not_uploaded_to_whoever_takes_the_port(scripted, open_dashboard):
    server = scripted().start(command="start")
    page = open_dashboard(server)
    open_dashboard.expect_failures()
    server.stop()
    expect(page.locator("html")).to_have_attribute("data-server", "offline")
    with listening(server.port) as impostor:
        page.set_input_files("#file", {"name": "a.wav", "mimeType": "audio/wav", "buffer": b"RIFF"})
        expect(page.locator("#sending")).to_contain_text("The upload stopped.")
    sent = "".join(map(str, impostor.seen))
    assert "hexsite_session" not in sent
    assert "Content-Length" not in sent


def test_the_usual_addresses_work_and_no_other_is_shown(scripted, open_dashboard):
    server = scripted().start()
    page, ours = open_dashboard(server, "Settings"), f"http://127.0.0.1:{server.port}"
    assert page.url == f"{ours}/dashboard/settings/"
    page.evaluate("scrollTo(0, 900)")
    page.reload()
    page.wait_for_function("() => scrollY == 900")
    page.goto(f"{ours}/dashboard/history/?q=kiln#main")
    expect(page.get_by_role("searchbox")).to_have_value("kiln")
    assert page.url == f"{ours}/dashboard/history/?q=kiln#main"
    page.go_back()
    heading(page).to_have_text("Settings")
    page.go_forward()
    heading(page).to_have_text("History")

    tab = page.context.new_page()
    page.close()
    port = server.port
    server.stop()
    server.start(port=port)
    tab.goto(ours)
    expect(tab.locator("#status")).to_contain_text("Ready")


def test_the_password_through_a_tunnel(scripted, chromium):
    server = scripted()
    server("password", stdin=b"correct horse\ncorrect horse\n")
    with tunnel(server.start()) as near_end, chromium.new_page() as page:
        page.goto(f"http://localhost:{near_end.port}/dashboard/models/")
        page.get_by_label("password").fill("correct horse")
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_be_visible()
        page.goto(f"http://localhost:{near_end.port}/dashboard/models/")
        heading(page).to_have_text("Models")
        page.get_by_role("button", name="Sign out").click()
        heading(page).to_have_text("Sign in")
        assert [each["name"][:12] for each in page.context.cookies()] == ["hexsite_csrf"]


def test_an_upgrade_ends_the_sessions_whose_cookie_went_everywhere(scripted):
    server = scripted().start()
    owner = Visitor(server).sign_in()
    server.stop()
    server.query("DELETE FROM django_migrations WHERE app = 'hexsite'")
    server.start()
    assert owner.request("/dashboard/").status == 302


def test_the_log_holds_neither_the_path_nor_a_link(app):
    link = urlsplit(app("open", "--print")).path
    assert settings.LOGGING["formatters"]["plain"]["class"] == f"{logs.__name__}.Formatter"
    record = logging.makeLogRecord({"msg": "Failed: %s", "args": (link,)})
    assert logs.Formatter().format(record) == "Failed: /dashboard/sign-in/"
