"""The owner's text in real X11 windows. The recognizer is scripted, to choose the text."""

import pytest

from tests.support.hex import PATIENCE, assert_clean_log, eventually
from tests.support.scripted import ScriptedHex
from tests.support.speech import say

# A busy test machine answers late.
WAITS = "typist.FIELD_SECONDS", "accessibility.FIELD_SECONDS", "accessibility.ANSWER_SECONDS"
LIMITS = {f"dictation.desktop.{name}": 5 for name in WAITS}


@pytest.fixture(scope="module")
def server(tmp_path_factory, shared_screen, sound):
    environment = {**shared_screen.environment, "PULSE_SERVER": sound.environment["PULSE_SERVER"]}
    with ScriptedHex(tmp_path_factory.mktemp("cursor"), LIMITS, **environment) as server:
        server.start("--no-browser", command="start")
        eventually(lambda: server.control("problems").json == [])
        yield server
    assert_clean_log(server)


@pytest.fixture
def dictate(server, sound):
    def dictate(text, **options):
        server.script(text=text)
        assert server.control("dictate", action="start", **options).status == 200
        sound.play(say("Hello."))
        return server.control("dictate", action="stop")

    return dictate


def test_a_gtk_field_is_read_continued_and_erased(dictate, screen, tmp_path):
    (draft := tmp_path / "draft").write_text("Let us meet on")
    options = "--text-info", "--editable", f"--filename={draft}", "--title=Draft"
    dialog = screen.spawn("zenity", *options, stdout=-1)
    screen.focus("Draft")
    screen.key("key", "ctrl+End")
    for text in "Wednesday, since we should.", "Move it.", "Ça va 👩‍👩‍👧 नमस्ते", "Scratch that.":
        assert dictate(text).json == {}
    assert dictate("One\nTwo", style="verbatim").json == {}
    screen.key("key", "ctrl+Tab", "Tab", "Return")
    typed = dialog.communicate(timeout=PATIENCE)[0].decode()
    assert typed == "Let us meet on Wednesday, since we should move it. One\nTwo"


def test_a_terminal_of_an_unknown_name_gets_no_line_break(server, dictate, screen):
    terminal = screen.terminal()
    assert "typed as spaces" in dictate("ls\nrm", style="verbatim").json["message"]
    assert dictate("Scratch that.").json == {}
    assert "typed as spaces" in server.run("dictate", "again").stderr
    assert terminal.all_text() == "ls rm" + "\x7f" * 5 + "ls rm"


def test_bad_options_start_nothing(server, sound):
    assert "no style poem" in server.run("dictate", "start", "--style", "poem").stderr
    assert server.control("dictate", action="toggle", language="klingon").status == 400
    assert server.control("dictate", action="dance").status == 400
    assert not sound.recordings()
