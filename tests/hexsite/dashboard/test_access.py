"""Who gets into the dashboard."""

import re
import signal
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from hexsite.dashboard.access import LINK_SECONDS, Attempts, Links
from tests.support.hex import eventually
from tests.support.sockets import Socket, upgrade_refusal
from tests.support.tunnel import tunnel
from tests.support.visitor import Visitor, new_link

PAGES = [
    "/dashboard/",
    "/dashboard/developer/token/",
    "/dashboard/updates/",
    "/admin/devices/device/",
]


@pytest.fixture
def owner(app):
    return Visitor(app).sign_in()


def test_a_link_runs_out():
    links = Links()
    early, late = links.issue(now=0), links.issue(now=0)
    assert links.redeem(early, now=LINK_SECONDS - 1)
    assert not links.redeem(late, now=LINK_SECONDS)


def test_each_attempt_doubles_the_wait():
    attempts = Attempts()
    assert [attempts.claim(now) for now in (0, 0, 1, 2, 3, 3)] == [0, 1, 0, 1, 0, 4]
    attempts.succeeded()
    assert attempts.claim(3) == 0


def test_a_link_works_once(app):
    link, visitor = urlsplit(app("open", "--print")).path, Visitor(app)
    assert visitor.request(link).status == 302
    assert visitor.request("/dashboard/").status == 200
    assert Visitor(app).request(link).status == 403


@pytest.mark.parametrize("path", PAGES)
def test_neither_a_stranger_nor_a_token_gets_in(app, path):
    assert Visitor(app).request(path).status == 302
    assert app.get(path).refusal == (404, "not_found")


def test_the_cookie_opens_no_api(app, owner):
    assert owner.request("/health").status == owner.request("/v1/capabilities").status == 401
    assert upgrade_refusal(app, None, headers=owner.headers) == (401, "unauthorized")
    assert all(name.startswith("hexsite_") and c["httponly"] for name, c in owner.cookies.items())


def test_other_sites_get_nothing(app, owner):
    ours, other = f"http://127.0.0.1:{app.port}", "http://127.0.0.1:1"
    assert owner.request("/dashboard/", Host="evil.example").status == 403
    assert owner.request("/dashboard/developer/token/", {}).status == 403
    assert (
        "default-src 'none'"
        in owner.request("/admin/devices/activity/").headers["Content-Security-Policy"]
    )

    def microphone(**headers):
        return upgrade_refusal(app, None, "/dashboard/microphone/", headers=headers)

    assert microphone(Origin=ours, **owner.headers) is None
    assert (
        microphone(Origin=other, **owner.headers) == microphone(Origin=ours) == (403, "forbidden")
    )
    assert Visitor(app).request("/dashboard/meetings/files/upload/", {}, Origin=ours).status == 403


def test_the_dashboard_works_through_a_tunnel_and_only_from_its_own_origin(app):
    with tunnel(app) as near_end:
        owner = Visitor(near_end).sign_in()
        ours, other = f"http://127.0.0.1:{near_end.port}", f"http://127.0.0.1:{app.port}"

        def microphone(origin):
            headers = {"Origin": origin, **owner.headers}
            return upgrade_refusal(near_end, None, "/dashboard/microphone/", headers=headers)

        assert (microphone(ours), microphone(other)) == (None, (403, "forbidden"))
        form = {"csrfmiddlewaretoken": owner.csrf("/dashboard/")}
        assert owner.request("/dashboard/sign-out/", form, Origin=other).status == 403
        assert owner.request("/dashboard/sign-out/", form, Origin=ours).status == 302


def test_only_the_owner_may_send_a_large_form(app, owner):
    def announce(visitor, size):
        headers = {"Content-Length": str(size), "Accept": "text/html"}
        reply = visitor.request("/dashboard/vocabulary/", {}, **headers)
        assert (reply.status, reply.headers.get_content_type()) == (413, "text/html")
        return reply.body.decode()

    assert "You are signed out" in announce(Visitor(app), 256 * 1024 + 1)
    assert "too much text" in announce(owner, 16 * 1024 * 1024 + 1)
    form = {"csrfmiddlewaretoken": owner.csrf("/dashboard/"), "text": "é\r\n" * 700_000}
    assert owner.request("/dashboard/sign-out/", form).status == 302


def test_a_new_token_is_in_one_reply_and_nowhere_else(app, owner):
    reply = owner.submit("/admin/devices/device/add/", name="Shown once", audio="on")
    [token] = set(re.findall(r"cdz_[\w-]{43}", reply.body.decode()))
    assert reply.headers["Cache-Control"] == "no-store"
    assert token not in str(reply.headers) + owner.request("/dashboard/developer/").body.decode()
    with closing(sqlite3.connect(app.data / "hexsite.sqlite3")) as database:
        assert token not in "".join(database.iterdump())
    assert app.get("/health", token=token).status == 200


def test_a_password(app):
    earlier, visitor = Visitor(app).sign_in(), Visitor(app)
    assert app.run("password", stdin=b"short\nshort\n").returncode == 1
    app("password", stdin=b"correct horse\ncorrect horse\n")
    assert earlier.request("/dashboard/").status == 302
    with closing(sqlite3.connect(app.data / "hexsite.sqlite3")) as database:
        assert database.execute("SELECT password FROM auth_user").fetchone()[0].startswith("argon2")

    def attempt(password):
        return visitor.submit("/dashboard/sign-in/", password=password).status

    assert attempt("wrong") == 403
    eventually(lambda: attempt("wrong") == 429)
    eventually(lambda: attempt("correct horse") == 302, every=0.2)
    assert visitor.request("/dashboard/").status == 200


@pytest.mark.parametrize("way", ["sign out", "set a password", "remove the password"])
def test_being_signed_out_ends_sockets_event_streams_and_links(app, owner, way):
    other, unused = Visitor(app).sign_in(), new_link(app)
    origin = {"Origin": f"http://127.0.0.1:{app.port}"}
    events = app.events("/dashboard/updates/", token=None, headers=owner.headers)
    with (
        closing(events),
        Socket(app, None, "/dashboard/microphone/", origin | owner.headers) as microphone,
        Socket(app, None, "/dashboard/level/", origin | owner.headers) as level,
        Socket(app, None, "/dashboard/microphone/", origin | other.headers) as others,
    ):
        if way == "sign out":
            owner.request(
                "/dashboard/sign-out/", {"csrfmiddlewaretoken": owner.csrf("/dashboard/")}
            )
        elif way == "set a password":
            app("password", stdin=b"correct horse\ncorrect horse\n")
        else:
            app("password", "--remove")
        assert microphone.event() is level.event() is None
        assert events.response.read().endswith(b"retry: 0\n\n")
        if way == "sign out":
            others.op("end")
            assert others.event()["type"] == "final"
        else:
            assert others.event() is None
    assert Visitor(app).request(unused).status == 403
    Visitor(app).sign_in()


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.mark.parametrize("options", [[], ["--no-browser"]])
def test_the_browser_gets_its_link_in_a_private_file(scripted, tmp_path, home, chromium, options):
    opened = tmp_path / "opened"
    server = scripted(BROWSER=f"sh -c 'echo \"$0\" >> {opened}' %s", HOME=home)
    server.start(*options, command="start")("open")
    eventually(lambda: opened.exists() and len(opened.read_text().split()) == 2 - len(options))
    files = {file.as_uri(): file for file in home.glob("hexsite*")}
    assert files.keys() == set(opened.read_text().split())
    for address, file in files.items():
        assert file.stat().st_mode & 0o777 == 0o600
        secret = re.search(r"sign-in/([\w-]+)", file.read_text())[1]
        assert secret not in address + server.log.read_text()
        with chromium.new_page() as page:
            page.goto(address)
            expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        assert not file.exists()


def test_an_unused_links_file_goes_with_its_server(scripted, home):
    server = scripted(BROWSER="true", HOME=home)
    server.start()("open")
    server.stop(signal.SIGKILL)
    [left] = home.glob("hexsite*")
    server.start()("open")
    [fresh] = home.glob("hexsite*")
    assert fresh != left
    server.stop()
    assert not fresh.exists()


def test_without_a_home_folder_the_link_is_printed(scripted, home):
    server = scripted(BROWSER="true", HOME=home / "missing/home").start()
    assert Visitor(server).request(urlsplit(server("open")).path).status == 302
