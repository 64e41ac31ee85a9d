"""The real key, a real microphone, the real model and a real window."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support.desktop import RIGHT_CTRL, pause
from tests.support.hex import PATIENCE, eventually
from tests.support.speech import (
    CHINESE,
    OTHER_SENTENCE,
    SENTENCE,
    TRADITIONAL_CHINESE,
    join,
    say,
    say_chinese,
    words,
)

INDICATOR = "Hexsite indicator"


@pytest.fixture(autouse=True)
def keys_released(shared_screen):
    yield
    shared_screen.key("keyup", RIGHT_CTRL, "keyup", "Pause")


def history(app):
    return json.loads(app("history", "--json"))


def delivered(app, count):
    """The texts, newest first, once so many dictations have been typed."""
    eventually(lambda: [entry["delivered"] for entry in history(app)] == [True] * count)
    return [entry["text"] for entry in history(app)]


def dictate(screen, sound, samples, key=RIGHT_CTRL):
    screen.key("keydown", key)
    eventually(sound.recordings)
    sound.play(samples)
    screen.key("keyup", key)


def test_holding_the_key_types_the_sentence(app, screen, sound, open_dashboard):
    terminal = screen.terminal()
    assert not sound.recordings()
    # An earlier test's report stays on screen for a few seconds.
    eventually(lambda: not screen.find(INDICATOR))
    # With no quiet around it, so that the first and last words are at risk.
    dictate(screen, sound, say()[3200:-3200])
    eventually(lambda: terminal.text == SENTENCE)
    dictate(screen, sound, say(OTHER_SENTENCE))
    eventually(lambda: words(terminal.text) == words(f"{SENTENCE} {OTHER_SENTENCE}"))
    eventually(lambda: not sound.recordings() and not screen.find(INDICATOR))
    delivered(app, 2)
    assert SENTENCE in app("history")
    page = open_dashboard(app, "History")
    expect(page.locator("#history")).to_contain_text(SENTENCE)
    page.get_by_role("button", name="Delete all").click()
    expect(page.locator("#history")).to_contain_text("Nothing yet")


def test_one_hotkey_takes_two_languages_and_a_second_takes_one(app, screen, sound, prepared):
    prepared("whisper_base")
    terminal, both = screen.terminal(), f"{SENTENCE} {CHINESE}"
    app.set(languages="zh,en")
    dictate(screen, sound, join(say(), say_chinese()))
    assert delivered(app, 1) == [both]
    eventually(lambda: terminal.text == both)
    app.set(languages="en", dictation__second_hotkey="f8", dictation__second_language="zh-hant")
    eventually(lambda: app.control("problems").json == [])
    dictate(screen, sound, say_chinese(), "F8")
    assert delivered(app, 2) == [TRADITIONAL_CHINESE, both]
    eventually(lambda: terminal.text.endswith(TRADITIONAL_CHINESE))


def test_a_double_tap_locks_it_on_and_shows_who_listens(app, screen, sound, open_dashboard):
    page, terminal = open_dashboard(app), screen.terminal()
    screen.key("key", "--delay", "60", RIGHT_CTRL, RIGHT_CTRL)
    eventually(lambda: screen.find(INDICATOR))
    expect(page.locator("#listening")).to_contain_text("Microphone: Your dictation")
    assert screen.run("xdotool", "getwindowfocus") == screen.find(terminal.name)
    assert app.post("/v1/sessions").refusal == (409, "busy")
    assert app.post("/dictations", {"source": "test"}).refusal == (409, "dictation-busy")
    sound.play(say())
    screen.key("key", RIGHT_CTRL)
    eventually(lambda: terminal.text == SENTENCE)


@pytest.mark.parametrize("other", ["Escape", "Shift_L"])
def test_escape_and_a_chord_type_nothing(app, screen, sound, other):
    terminal, before = screen.terminal(), history(app)
    screen.key("keydown", RIGHT_CTRL)
    sound.play(say())
    screen.key("key", other, "keyup", RIGHT_CTRL)
    eventually(lambda: not sound.recordings())
    dictate(screen, sound, say(OTHER_SENTENCE))
    eventually(lambda: terminal.text.endswith("river."))
    assert words(terminal.text) == words(OTHER_SENTENCE)
    assert len(history(app)) == len(before) + 1


def test_another_key_can_be_chosen_and_a_tap_does_nothing(app, screen, sound):
    terminal = screen.terminal()
    app("settings", "set", "dictation.hotkey", "Pause")
    # The hotkey's thread answers only after it has set the key.
    assert app.control("problems").json == []
    screen.key("key", "Pause")
    pause(1)
    eventually(lambda: not sound.recordings())
    dictate(screen, sound, say(), "Pause")
    eventually(lambda: terminal.text == SENTENCE)


def test_text_that_could_not_be_typed_is_in_the_history(app, screen, sound):
    first = screen.terminal()
    app("dictate", "toggle")
    sound.play(say())
    second = screen.terminal()
    assert "Another window came to the front" in app.run("dictate", "toggle").stderr
    assert first.all_text() == second.all_text() == ""
    assert (history(app)[0]["text"], history(app)[0]["delivered"]) == (SENTENCE, False)


def test_a_password_field_gets_nothing_and_nothing_is_kept(app, screen, sound):
    before = history(app)
    dialog = screen.spawn("zenity", "--password", "--title=Secret", stdout=-1)
    screen.focus("Secret")
    app("dictate", "start")
    sound.play(say())
    assert "password field" in app.run("dictate", "stop").stderr
    screen.key("key", "m", "e", "Return")
    assert dialog.communicate(timeout=PATIENCE)[0] == b"me\n"
    assert history(app) == before


def test_history_has_what_was_heard_before_replacements(app, screen, sound):
    screen.terminal()
    app("vocabulary", "add", "folder -> binder")
    try:
        app.control("status")
        app("dictate", "start")
        sound.play(say())
        app("dictate", "stop")
    finally:
        app("vocabulary", "remove", "folder")
    assert history(app)[0]["text"] == SENTENCE.replace("folder", "binder")
    assert SENTENCE in app("history", "--verbatim")


def test_a_silent_or_unplugged_microphone_is_reported(app, screen, sound):
    terminal = screen.terminal()
    app("dictate", "start")
    assert "only silence" in app.run("dictate", "stop").stderr
    app("settings", "set", "microphone", "mic")
    app("dictate", "start")
    sound.play(say())
    sound.unplug()
    eventually(lambda: terminal.text == SENTENCE)
    assert "not connected" in app.run("dictate", "start").stderr
    eventually(lambda: "No microphone can be used" in app("doctor"))
    sound.plug_in()
    app("dictate", "start")
    app("dictate", "cancel")


def test_the_pre_roll_keeps_the_microphone_open(app, screen, sound):
    terminal = screen.terminal()
    app("settings", "set", "dictation.pre_roll", "on")
    eventually(lambda: sound.recordings() and screen.find(INDICATOR))
    with ThreadPoolExecutor() as pool:
        speaking = pool.submit(sound.play, say())
        pause(0.4)
        screen.key("keydown", RIGHT_CTRL)
    speaking.result()
    screen.key("keyup", RIGHT_CTRL)
    eventually(lambda: terminal.text == SENTENCE)
    app("settings", "set", "dictation.pre_roll", "off")
    eventually(lambda: not sound.recordings())


def test_the_level_meter(app, sound, open_dashboard):
    page = open_dashboard(app, "Settings")
    page.get_by_label("Microphone", exact=True).select_option("mic")
    page.get_by_role("button", name="Test").click()
    eventually(sound.recordings)
    sound.play(say("Hello."))
    expect(page.locator("#microphone-test")).to_contain_text("Sound is coming in")
    page.close()
    eventually(lambda: not sound.recordings())


def test_history_can_be_turned_off(app, screen, sound):
    app.set(dictation__history_days="off")
    terminal = screen.terminal()
    dictate(screen, sound, say())
    eventually(lambda: terminal.text == SENTENCE)
    app("settings", "set", "dictation.history_days", "7")
    assert history(app) == []
