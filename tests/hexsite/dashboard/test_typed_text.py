"""What was typed or spoken outlasts other forms, a sign-out and a server that is away."""

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from tests.support.browser import before_scripts
from tests.support.hex import eventually
from tests.support.meetings import imported, once
from tests.support.scripted import TEXT
from tests.support.sockets import Socket
from tests.support.speech import encode, say
from tests.support.visitor import Visitor

FAILED = "That did not go through"


def click(scope, name, role="button"):
    scope.get_by_role(role, name=name, exact=True).click()


def is_on_top(element):
    expect(element).to_be_in_viewport(ratio=1)
    return element.evaluate("""element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


@pytest.fixture
def own(scripted):
    return scripted().start("--no-browser", command="start")


def test_one_save_keeps_the_other_forms(app, open_dashboard):
    page = open_dashboard(app, "Dictation")
    default, instruction = page.get_by_label("Default style"), page.get_by_label("Instruction")
    first, second = (page.locator("#hotkeys form").nth(row) for row in (0, 1))
    first.get_by_role("textbox").fill("F7")
    app("settings", "set", "dictation.second_hotkey", "F6")
    click(second, "Save")
    expect(second).to_contain_text("changed somewhere else")
    default.select_option("chat")
    page.locator("#sentence").fill("My sentence")
    page.get_by_text("Add a style").click()
    page.locator("#style-name").fill("a/b")
    instruction.fill("Be brief.")
    click(page, "Save style")
    expect(page.get_by_text("up to 30 letters")).to_be_visible()
    page.get_by_label("App", exact=True).fill("mail")
    click(page, "Add rule")

    expect(page.locator(".messages")).to_contain_text("The rule for mail is saved")
    expect(page.get_by_label("App", exact=True)).to_have_value("")
    expect(instruction).to_be_visible()
    expect(instruction).to_have_value("Be brief.")
    expect(page.locator("#sentence")).to_have_value("My sentence")
    expect(first.get_by_role("textbox")).to_have_value("F7")
    expect(second.get_by_role("textbox")).to_have_value("F6")
    expect(page.locator("#writing")).to_contain_text("Not saved yet")
    click(page.get_by_role("navigation"), "History", "link")
    expect(page.get_by_role("searchbox")).to_be_visible()
    page.go_back()
    expect(default).to_have_value("chat")
    click(page.locator("#writing"), "Save")
    expect(page.locator(".messages")).to_have_text("Saved.")
    expect(page.locator("#writing")).not_to_contain_text("Not saved yet")
    assert app("settings", "get", "styles.default") == "chat"


@pytest.mark.parametrize("way", ["sign out", "password", "cookies"])
def test_a_session_that_ends_hides_all_but_the_typed_text(app, open_dashboard, way):
    open_dashboard.expect_failures()
    page, other = open_dashboard(app, "Dictation"), open_dashboard(app, "Dictation")
    page.locator("#sentence").fill(f"Typed before {way}")
    if way == "sign out":
        other.locator("#sentence").fill("Not for the next person")
        click(other, "Sign out")
        expect(other.get_by_role("heading", name="Sign in")).to_be_visible()
        assert "next person" not in other.evaluate("JSON.stringify([sessionStorage, localStorage])")
    elif way == "password":
        app("password", "--remove")
        expect(other.get_by_role("heading", name="Sign in")).to_be_visible()
    else:
        page.context.clear_cookies()
    click(page, "Try")
    expect(page.locator("#trouble")).to_contain_text("You are signed out", use_inner_text=True)
    expect(page.locator("#sentence")).to_be_visible()
    expect(page.locator("#apps")).to_be_hidden()

    open_dashboard(app)
    expect(page.locator("#apps")).to_be_visible()
    page.locator("#sentence").press("End")
    click(page, "Try")
    expect(page.locator("#tried")).to_contain_text(f"Typed before {way}")
    expect(page.locator("#trouble")).to_be_hidden()


def test_with_the_server_away_failures_are_told_and_no_status_is(own, open_dashboard):
    open_dashboard.expect_failures()
    home, settings, page = open_dashboard(own), open_dashboard(own, "Settings"), open_dashboard(own)
    file = {"name": "a.wav", "mimeType": "audio/wav", "buffer": encode(say())}
    home.set_input_files("#file", file)
    expect(home.locator(".file .preview")).to_have_text(TEXT)
    page.goto(f"{page.url}meetings/{once(own, imported(own, say()))['meeting']['id']}/")
    page.locator("button[id^=speaker-]").first.click()
    name = page.locator("#dialog [name=name]")
    name.fill("Ada")
    settings.get_by_label("Streams at once").fill("3")
    own.stop()

    expect(home.locator("#status").get_by_text("Ready", exact=True)).to_be_hidden()
    presses = (home, home.locator(".file"), "Copy"), (page, page.locator("#dialog"), "Save")
    for tab, scope, button in (*presses, (settings, settings, "Save")):
        click(scope, button)
        assert is_on_top(tab.get_by_text(FAILED))
        assert is_on_top(tab.locator("#offline"))

    own.start("--no-browser", command="start", port=own.port)
    expect(home.locator("#status").get_by_text("Ready", exact=True)).to_be_visible()
    expect(page.locator("#offline")).to_be_hidden()
    name.press("Enter")
    expect(page.locator("#lines")).to_contain_text("Ada")
    expect(page.locator("#trouble")).to_be_hidden()
    click(settings, "Save")
    eventually(lambda: own("settings", "get", "streams.max_live") == "3")


def test_an_error_is_told_with_its_reason(app, open_dashboard):
    open_dashboard.expect_failures()
    page = open_dashboard(app, "Dictation")
    page.route("**/try/", lambda route: route.fulfill(status=507, json={"message": "<b>Full."}))
    click(page, "Try")
    assert is_on_top(page.get_by_text(f"{FAILED}. <b>Full."))
    click(page, "Dismiss")
    expect(page.locator("#trouble")).to_be_hidden()

    failure = {"body": render_to_string("failure.html"), "content_type": "text/html"}
    page.route("**/dictation/", lambda route: route.fulfill(status=500, **failure), times=1)
    page.get_by_label("App", exact=True).fill("mail")
    click(page, "Add rule")
    expect(page.get_by_text("go back to get what you typed")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("App", exact=True)).to_have_value("mail")


def speak(server, owner, *, leave=False):
    headers = {"Origin": f"http://127.0.0.1:{server.port}", **owner.headers}
    with Socket(server, None, "/dashboard/microphone/", headers) as microphone:
        microphone.speak(say())
        if not leave:
            microphone.op("end")
            while microphone.event()["type"] != "final":
                pass


def shown(owner, path="/dashboard/"):
    return owner.request(path).body.decode().count(TEXT)


def test_spoken_text_is_kept_as_the_history_setting_says(own):
    owner = Visitor(own).sign_in()
    speak(own, owner)
    speak(own, owner, leave=True)
    eventually(lambda: shown(owner) == shown(owner, "/dashboard/history/") == 2)

    own("settings", "set", "dictation.history_days", "off", "--yes")
    speak(own, owner)
    speak(own, owner, leave=True)
    eventually(lambda: shown(owner) == 2)
    eventually(lambda: not own.query("SELECT * FROM devices_historyentry"))
    assert shown(Visitor(own).sign_in()) == 0
    form = {"csrfmiddlewaretoken": owner.csrf("/dashboard/")}
    owner.request("/dashboard/history/recent/clear/", form)
    assert shown(owner) == 0

    speak(own, owner)
    eventually(lambda: shown(owner) == 1)
    owner.request("/dashboard/sign-out/", form)
    assert shown(owner.sign_in()) == 0


def test_a_form_that_is_sent_before_the_scripts_have_run_waits_for_them(own, open_dashboard):
    own.set(notes__url="http://127.0.0.1:9/v1", notes__model="tiny")
    meeting = once(own, imported(own, say()))["meeting"]["id"]
    page = open_dashboard(own)
    page.route("**/ask/", lambda route: route.fulfill(body="<p class=answer>Soon.</p>"))
    address = f"{page.url}meetings/{meeting}/"
    with before_scripts(page, address):
        page.get_by_label("Ask about this meeting").fill("When?")
        page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_have_text("Soon.")
    assert page.url == address
