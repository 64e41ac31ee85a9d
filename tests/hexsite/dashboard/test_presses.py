"""Double presses and the page's place, in Chromium."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.hex import eventually


@pytest.fixture
def history(app, open_dashboard):
    """The History page with 120 dictations."""
    with closing(sqlite3.connect(next(app.data.glob("*.sqlite3")))) as database, database:
        database.executemany(
            "INSERT INTO devices_historyentry (at, text, app, delivered, problem)"
            " VALUES (datetime('now', ?), ?, '', 1, '')",
            [(f"-{number + 1} minutes", f"Private {number}.") for number in range(120)],
        )
    return open_dashboard(app, "History")


def stop_the_clock(page):
    """So that two presses make a double press however slow the machine is."""
    expect(page.locator(".press-cover")).to_have_count(0)
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def centre(page, selector):
    """Found and measured in one step, since htmx may replace it at any time."""
    return page.evaluate(
        """selector => {
            const box = document.querySelector(selector).getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        selector,
    )


def posts_of(page):
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    return posts


def on_disk(app, text):
    return any(text.encode() in file.read_bytes() for file in app.data.glob("*.sqlite3*"))


def test_a_second_click_on_the_next_page_deletes_nothing(app, history):
    page, posts = history, posts_of(history)
    page.get_by_role("link", name="Older").click()
    page.wait_for_url("**page=2")
    stop_the_clock(page)
    delete = "#history .row:nth-child(31) .danger"
    page.evaluate("at => document.querySelector(at).scrollIntoView({block: 'center'})", delete)
    point = centre(page, delete)
    with page.expect_navigation():
        page.mouse.click(*point)
    expect(button(page, "Undo")).to_be_in_viewport()
    assert centre(page, delete) == pytest.approx(point, abs=2)
    page.mouse.click(*point)
    page.clock.run_for(1000)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert not on_disk(app, "Private 80.")
    button(page, "Undo").click()
    expect(page.get_by_text("Private 80.")).to_be_in_viewport()
    assert len(posts) == 2
    assert app("history").count("Private") == 120


def test_buttons_work_after_back(app, history):
    for left in (119, 118):
        with history.expect_navigation():
            button(history, "Delete").first.click()
        assert app("history").count("Private") == left
        history.go_back()


def test_deleted_dictations_leave_the_disk(app, history):
    assert on_disk(app, "Private")
    button(history, "Delete all").click()
    expect(history.locator("#history")).to_contain_text("Nothing yet")
    assert not on_disk(app, "Private")


@pytest.mark.usefixtures("history")
def test_turning_the_history_off_clears_the_disk(app):
    assert on_disk(app, "Private")
    app("settings", "set", "dictation.history_days", "off", "--yes")
    eventually(lambda: not on_disk(app, "Private"))


def test_adding_a_device_with_a_double_click(app, open_dashboard):
    page = open_dashboard(app, "Developer")
    page.get_by_role("link", name="Add a device").click()
    page.get_by_label("Name").fill("Desk")
    posts = posts_of(page)
    button(page, "Save").dblclick()
    assert app.get("/health", token=page.inner_text("#token")).status == 200
    assert len(posts) == 1


def test_a_key_pressed_twice_counts_once(app, open_dashboard):
    page = open_dashboard(app, "Developer")
    stop_the_clock(page)
    button(page, "Reveal").press("Enter")
    expect(page.locator("#owner-token")).to_have_text(app.token)
    for key in ("Enter", "Space"):
        page.keyboard.press(key)
        assert page.inner_text("#owner-token") == app.token
    page.clock.run_for(1000)
    page.keyboard.press("Enter")
    expect(button(page, "Reveal")).to_be_visible()


def test_a_key_right_after_a_click_is_a_press_of_its_own(app, open_dashboard):
    page = open_dashboard(app)
    stop_the_clock(page)
    page.get_by_role("navigation").get_by_role("link", name="Developer").click()
    button(page, "Reveal").press("Enter")
    expect(page.locator("#owner-token")).to_have_text(app.token)


def test_stop_pressed_twice_keeps_the_text(app, open_dashboard):
    page = open_dashboard(app)
    button(page, "Speak").click()
    expect(page.locator("#spoken-text")).to_contain_text("scripted")
    button(page, "Speak").hover()
    stop_the_clock(page)
    page.mouse.click(*centre(page, "#speak"))
    expect(page.locator("#speak-state")).to_contain_text("Press and speak")
    page.clock.run_for(700)
    page.mouse.click(*centre(page, "#speak"))
    page.clock.run_for(1000)
    expect(button(page, "Speak")).to_have_attribute("aria-pressed", "false")
    button(page, "Speak").click()
    expect(page.locator("#speak-state")).to_contain_text("Listening")
    assert "scripted" in page.inner_text("#spoken-text")


def test_a_long_paste_is_added_or_stays_in_its_field(app, open_dashboard):
    page = open_dashboard(app, "Vocabulary")
    field, posts = page.get_by_label("Terms, one a line"), posts_of(page)
    # The text is taken out again before the browser spends time drawing it.
    refusal = field.evaluate(
        """field => {
            const paste = (text) => {
                field.value = text;
                field.dispatchEvent(new Event("input", { bubbles: true }));
                return field.validationMessage;
            };
            return [paste("語".repeat(720_000)), paste("a")];
        }"""
    )
    assert refusal == ["This is over 2 MB. Shorten it and try again.", ""]
    lines = "\n".join(f"heard {number} -> written {number}" for number in range(4000))
    field.evaluate("(field, text) => { field.value = text }", lines)
    button(page, "Add").click()
    told = ["Added 4000.", re.compile(r"^Replacement: “heard 0”[\s\S]*And 3995 more, in the list")]
    expect(page.locator(".messages p")).to_have_text(told)
    assert len(posts) == 1
