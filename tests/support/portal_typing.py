"""What must hold for typing on both GNOME and KDE."""

import asyncio
import json
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count

import pytest

from dictation.desktop.platforms import open_desktop
from dictation.desktop.typist import NotTyped, Typist
from tests.support.hex import PATIENCE, ROOT
from tests.support.sockets import Socket
from tests.support.speech import say

PLAIN = "Lazy World! It's 5 > 4 (ok?) ~_^"
FOREIGN = "Où est 中文, Łódź 😀?"
# More than a pipe holds.
PICTURE = "not really a picture." * 10_000
numbers = count()


class Entry:
    def __init__(self, desktop, kind="text"):
        self.file = desktop.folder / f"entry-{next(numbers)}"
        desktop.spawn(
            "/usr/bin/python3", "-I", ROOT / "tests/support/entry_window.py", self.file, kind
        )
        desktop.wait(lambda: self.file.exists() and self.state["active"])

    @property
    def state(self):
        return json.loads(self.file.read_text())

    @property
    def text(self):
        return self.state["text"]


class Foot:
    def __init__(self, desktop):
        self.file = desktop.folder / f"foot-{next(numbers)}"
        desktop.spawn("foot", "sh", "-c", f"stty raw -echo; exec cat > {self.file}")
        desktop.wait(lambda: self.file.exists() and (desktop.press(ord("x")) or "x" in self.raw))

    @property
    def raw(self):
        return self.file.read_bytes().decode(errors="replace")

    @property
    def text(self):
        return self.raw.lstrip("x")


def copy(desktop, content, media_type):
    """Through another program, which goes into the background once it has copied.

    On GNOME it needs the focus until then, and wl-paste would take that away.
    """
    desktop.spawn("wl-copy", "-t", media_type, stdin=subprocess.PIPE).communicate(content, PATIENCE)
    assert media_type in desktop.run("wl-paste", "-l")


def clipboard(desktop, media_type="text"):
    return desktop.run("wl-paste", "-n", "-t", media_type)


@contextmanager
def running(kind):
    # A socket's path must be short.
    with (
        tempfile.TemporaryDirectory() as folder,
        kind(folder) as desktop,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in desktop.start().environment.items():
            patch.setenv(name, value)
        patch.setenv("HEX_APPLICATION_SUPPORT_DIR", folder)
        yield desktop


class Owner:
    """Types in this process, as the owner's dictation does."""

    def __init__(self, desktop):
        self.desktop, self._runner = desktop, asyncio.Runner()
        self.run, self.typist = self._runner.run, Typist(open_desktop())

    def allow(self):
        self.run(self.typist.ask_permission())
        self.desktop.answer(allow=True)
        self.desktop.wait(lambda: self.problems() == [])
        return self

    def problems(self):
        return self.run(self.typist.problems())

    def aim(self, window):
        """Waits until the accessibility bus has caught up with the screen."""

        def caught_up():
            aim = self.run(self.typist.snapshot())
            wanted = window.file.name if isinstance(window, Entry) else None
            return (aim.target and aim.target.app) == wanted and aim

        return self.desktop.wait(caught_up)

    def enter(self, text, window):
        self.run(self.typist.enter(text, self.aim(window)))

    def close(self):
        self.run(self.typist.close())
        self._runner.close()


class TypingRules:
    @pytest.fixture(scope="class")
    @classmethod
    def owner(cls, desktop):
        owner = Owner(desktop)
        yield owner.allow()
        owner.close()

    @pytest.fixture(autouse=True)
    def own_windows(self, desktop, monkeypatch):
        # A loaded machine may take longer than a person would wait.
        monkeypatch.setattr("dictation.desktop.typist.FIELD_SECONDS", 20)
        monkeypatch.setattr("dictation.desktop.accessibility.FIELD_SECONDS", 20)
        monkeypatch.setattr("dictation.desktop.accessibility.ANSWER_SECONDS", 20)
        with desktop.temporarily():
            yield

    def test_the_owner_and_a_device_dictate_into_a_window(self, desktop, scripted, sound):
        microphone = sound.environment["PULSE_SERVER"]
        waits = [
            "typist.FIELD_SECONDS",
            "accessibility.FIELD_SECONDS",
            "accessibility.ANSWER_SECONDS",
        ]
        limits = {f"dictation.desktop.{name}": 20 for name in waits}
        app = scripted(limits, **desktop.environment, PULSE_SERVER=microphone)
        app.start("--no-browser", command="start").set(devices__allow_typing="on")
        desktop.answer(allow=True)
        desktop.wait(
            lambda: (
                "to type" not in (told := app.control("problems").body.decode())
                and "may type" not in told
            )
        )
        window = Entry(desktop)
        app.script(text=FOREIGN)
        app("dictate", "start", "--style", "verbatim")
        sound.play(say()[:24000])
        app("dictate", "stop")
        desktop.wait(lambda: window.text == FOREIGN)

        with Socket(app, app.add_device("audio,insert")) as socket:
            app.script(text=f"Nothing of this: {FOREIGN}")
            assert socket.transcribe(say(), deliver="insert")["delivered"] is False
            app.script(text=PLAIN)
            assert socket.transcribe(say(), deliver="insert")["delivered"] is True
        desktop.wait(lambda: window.text == f"{FOREIGN} {PLAIN}")

        app("dictate", "start", "--style", "verbatim")
        sound.play(say()[:24000])
        other = Entry(desktop)
        assert "The text is on the clipboard and in History." in app.run("dictate", "stop").stderr
        assert (clipboard(desktop), other.text) == (PLAIN, "")

    def test_what_the_layout_lacks_is_pasted_and_the_clipboard_restored(self, desktop, owner):
        copy(desktop, PICTURE.encode(), "image/png")
        window = Entry(desktop)
        for text in PLAIN, FOREIGN, FOREIGN:
            owner.enter(text, window)
        desktop.wait(lambda: window.text == PLAIN + FOREIGN * 2)
        assert clipboard(desktop, "image/png") == PICTURE
        assert clipboard(desktop) is None

    def test_a_paste_that_no_app_takes_is_not_called_typed(self, desktop, owner, monkeypatch):
        monkeypatch.setattr("dictation.desktop.wayland.clipboard.PASTE_SECONDS", 0.3)
        window = Entry(desktop, "read-only")
        with pytest.raises(NotTyped, match="did not take"):
            owner.enter(FOREIGN, window)
        assert clipboard(desktop) == FOREIGN

    def test_a_password_field_gets_no_paste(self, desktop, owner):
        assert owner.run(owner.typist.copy("before"))
        window = Entry(desktop, "password")
        desktop.wait(lambda: owner.aim(window).secure)
        with pytest.raises(NotTyped, match="password"):
            owner.enter(FOREIGN, window)
        assert (window.text, clipboard(desktop)) == ("", "before")
