"""The Windows build, under Wine. Wine is not Windows: docs/checks.md says what it can't show."""

import ast

import pytest

from tests.support import wine
from tests.support.desktop import RIGHT_CTRL
from tests.support.hex import assert_clean_log, eventually
from tests.support.meetings import once
from tests.support.speech import SENTENCE, conversation, encode, say, words
from tests.support.wine import WindowsHex, on_windows

MODEL = "whisper_tiny"
FOREIGN = "Où est Łódź? 中文"


@pytest.fixture(scope="module")
def desktop(screen, sound):
    environment = {**screen.environment, "PULSE_SERVER": sound.environment["PULSE_SERVER"]}
    with wine.running(**environment):
        yield environment


@pytest.fixture(scope="module")
def hex(desktop, tmp_path_factory, speaker_models):
    """With models that were prepared on Windows, in a folder whose name is not ASCII."""
    folder = tmp_path_factory.mktemp("windows") / "Zoë Łoś"
    with WindowsHex(folder, folder / "models", **desktop) as hex:
        hex("models", "use", MODEL, "--language", "en")
        hex("models", "prepare", "speakers", "--from", on_windows(speaker_models))
        yield hex


@pytest.fixture(scope="module")
def app(hex):
    yield hex.start("--no-browser", command="start")
    assert_clean_log(hex)


class Notepad:
    READ = """
import ctypes
user32, text = ctypes.windll.user32, ctypes.create_unicode_buffer(1000)
edit = user32.FindWindowExW(user32.FindWindowW("Notepad", None), None, "Edit", None)
user32.SendMessageW(edit, 0x0D, len(text), text)  # WM_GETTEXT
print(ascii(text.value))
"""

    def __init__(self, hex):
        self._hex = hex

    @property
    def text(self):
        return ast.literal_eval(self._hex.python(self.READ))


@pytest.fixture
def notepad(hex, screen):
    with screen.temporarily():
        screen.spawn("wine", "notepad", env=hex.environment)
        screen.focus(".*Notepad")
        front = "from dictation.desktop.windows.focus import *; print(WindowsFocus().front())"
        eventually(lambda: "app='notepad'" in hex.python(front))
        yield Notepad(hex)
    eventually(lambda: not screen.find(".*Notepad"))


def test_a_file_is_transcribed_from_a_pipe(hex):
    assert words(hex("transcribe", "-", stdin=encode(say()))) == words(SENTENCE)


def test_the_api_transcribes(app):
    assert app.get("/health").status == 200
    reply = app.post("/transcriptions?model=whisper_tiny&language=en", encode(say()))
    assert words(reply.json["transcript"]) == words(SENTENCE)


def test_an_imported_meeting_has_its_speakers_and_its_title_in_utf8(app):
    (file := app.folder / "réunion.wav").write_bytes(encode(conversation().samples))
    name = app("meetings", "import", on_windows(file), "--title", FOREIGN)
    shown = once(app, name)
    assert [entry["speaker"] for entry in shown["entries"]] == ["Speaker 1", "Speaker 2"] * 2
    assert words(shown["entries"][0]["text"]) == words(SENTENCE)
    assert shown["meeting"]["title"] == FOREIGN


def test_holding_the_hotkey_types_into_notepad(app, notepad, screen, sound):
    # Wine 8 has no UI Automation.
    eventually(lambda: all("UI Automation" in str(each) for each in app.control("problems").json))
    screen.key("keydown", RIGHT_CTRL)
    try:
        eventually(sound.recordings)
        eventually(lambda: screen.find("Hexsite indicator"))
        sound.play(say())
    finally:
        screen.key("keyup", RIGHT_CTRL)
    [(text,)] = eventually(lambda: app.query("SELECT text FROM devices_historyentry"))
    # On a busy computer, Wine's sound driver may drop a moment of the recording.
    assert len({*words(text)} & {*words(SENTENCE)}) >= 5
    eventually(lambda: notepad.text == text, every=0.5)


def test_any_character_a_line_break_and_backspace_arrive(hex, notepad):
    hex.python(f"""
from dictation.desktop.windows.keyboard import Stroke, WindowsTyping
typing = WindowsTyping()
typing.type({FOREIGN!a})
typing.press(Stroke.LINE_BREAK)
typing.type({"🙂x"!a})
typing.press(Stroke.BACKSPACE)
""")
    eventually(lambda: notepad.text == f"{FOREIGN}\r\n🙂", every=0.5)


def test_keys_that_an_elevated_app_would_drop_are_reported(hex, notepad):
    """Wine has no integrity levels, so the refusal is a stand-in for what Microsoft documents."""
    refusal = hex.python("""
import ctypes
from dictation.desktop.windows import keyboard
def deny(*message):
    ctypes.set_last_error(5)
    return 0
keyboard.user32.PostMessageW = deny
try:
    keyboard.WindowsTyping().type("lost")
except keyboard.DesktopError as error:
    print(error)
""")
    assert "administrator" in refusal
    assert notepad.text == ""


def test_a_removed_hook_comes_back_and_the_missed_release_counts(hex, notepad):
    """Wine never removes a slow hook, so the test does."""
    seen = hex.python("""
import queue
from dictation.desktop.windows.hotkey import KEYEVENTF_KEYUP, WindowsHotkey, user32
keys, hotkey = queue.SimpleQueue(), WindowsHotkey()
hotkey.watch("left_shift", keys.put)
user32.keybd_event(0xA0, 0x2A, 0, 0)
print(keys.get().name)
for handle in list(hotkey._hooks._handles.values()):
    user32.UnhookWindowsHookEx(handle)
for flags in KEYEVENTF_KEYUP, 0, KEYEVENTF_KEYUP:
    user32.keybd_event(0xA0, 0x2A, flags, 0)
    print(keys.get().name)
""")
    assert seen.split() == ["HOTKEY_DOWN", "HOTKEY_UP"] * 2


def test_a_child_listens_on_a_pipe_that_no_library_sees(hex):
    kinds = hex.python("""
import ctypes, msvcrt
from common.stdio import take_stdin
taken, kernel32 = take_stdin(), ctypes.windll.kernel32
for handle in *map(msvcrt.get_osfhandle, (taken.fileno(), 0)), kernel32.GetStdHandle(-10):
    print({2: "device", 3: "pipe"}[kernel32.GetFileType(handle)])
""")
    assert kinds.split() == ["pipe", "device", "device"]


@pytest.mark.parametrize(("locale", "language"), [("zh_CN", "zh"), ("zh_TW", "zh-hant")])
def test_windows_is_asked_for_its_language(hex, locale, language):
    """Wine takes its language from a variable that Windows would not have."""
    program = """
import os
from streams.engine import languages
for name in "LC_ALL", "LC_MESSAGES", "LANG":
    os.environ.pop(name, None)
print(languages.of_user())
"""
    assert hex.python(program, LC_ALL=f"{locale}.UTF-8") == language


def test_a_missing_visual_cpp_runtime_is_named(hex, tmp_path):
    overrides = f"{hex.environment['WINEDLLOVERRIDES']};msvcp140,msvcp140_1="
    bare = WindowsHex(tmp_path, hex.folder / "models")
    bare.environment["WINEDLLOVERRIDES"] = overrides
    done = bare.run("transcribe", "--model", MODEL, "-", stdin=encode(say()))
    assert done.returncode == 1
    assert "The Visual C++ runtime is missing" in done.stderr
    assert "damaged" not in done.stderr
    assert "Traceback" not in done.stderr
