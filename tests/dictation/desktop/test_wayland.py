import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from dictation.desktop.accessibility import AccessibleFocus
from dictation.desktop.interface import DesktopError, Stroke
from dictation.desktop.platforms import open_desktop
from dictation.desktop.wayland import wlroots
from tests.support.hex import eventually
from tests.support.programs import need

NOBODY = 65534


class Sway:
    """A compositor with no screen. Sway won't run as root, so root runs it as nobody."""

    def __init__(self, stack):
        self._stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "LC_ALL": "C.UTF-8",
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
        }
        config = self.folder / "config"
        config.write_text("xwayland disable\nswaybg_command -\n")
        config.chmod(0o644)
        user = {}
        if os.geteuid() == 0:
            shutil.chown(self.folder, NOBODY, NOBODY)
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        self.start("sway", "--config", config, **user)
        self.environment["WAYLAND_DISPLAY"] = self._socket("wayland-?")
        self.environment["SWAYSOCK"] = self._socket("sway-ipc.*")
        # A real desktop has a keyboard already. With none, windows miss the first keys of ours.
        self.start("wtype", "-s", "600000")
        eventually(lambda: b"keyboard" in self.ask("--type", "get_inputs"))

    def start(self, program, *arguments, **options):
        process = subprocess.Popen(
            [need(program), *arguments], env=self.environment, cwd=self.folder, **options
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)

    def ask(self, *arguments):
        command = [need("swaymsg"), *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True).stdout

    def terminal(self, name):
        """Opens a window, and returns the file that gets what is typed into it."""
        typed = self.folder / name
        self.start("foot", "--app-id", name, "sh", "-c", f"stty raw -echo; exec cat > {name}")
        eventually(lambda: typed.exists() and name.encode() in self.ask("--type", "get_tree"))
        return typed

    def _socket(self, pattern):
        return str(eventually(lambda: next(self.folder.glob(pattern), None)))


@pytest.fixture
def desktop(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "no-compositor"))
    for name in ("WAYLAND_SOCKET", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("XDG_CURRENT_DESKTOP", raising=False)
    # The password check has its own tests, and this desktop has no accessibility bus.
    monkeypatch.setattr(AccessibleFocus, "problems", lambda self: [])
    return open_desktop()


def problems(desktop):
    return [problem for part in vars(desktop).values() for problem in part.problems()]


@pytest.fixture
def sway(desktop, monkeypatch):
    with ExitStack() as stack:
        sway = Sway(stack)
        for name in ("XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "SWAYSOCK"):
            monkeypatch.setenv(name, sway.environment[name])
        yield sway


def test_accents_and_chinese_reach_a_window_in_any_locale(sway, desktop, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    typed = sway.terminal("editor")
    text = "-k Élan, naïve Straße! 你好，世界。今天天气很好，我们去公园散步吧 𠮷 done."
    for start in range(0, len(text), desktop.typing.piece_length):
        desktop.typing.type(text[start : start + desktop.typing.piece_length])
    eventually(lambda: typed.read_bytes().endswith(b"done."))
    assert typed.read_bytes().decode() == text


def test_the_front_window_follows_the_focus(sway, desktop):
    assert desktop.focus.front() is None
    sway.terminal("first")
    first = desktop.focus.front()
    sway.terminal("second")
    sway.ask("floating enable")
    assert (first.app, desktop.focus.front().app) == ("first", "second")
    sway.ask("[app_id=first] focus")
    assert desktop.focus.front() == first


def test_sway_lacks_only_the_hotkey(sway, desktop):
    assert problems(desktop) == [wlroots.NO_HOTKEY]


def test_a_missing_compositor_is_named(desktop):
    need("wtype")
    assert wlroots.NO_COMPOSITOR in problems(desktop)


def test_missing_programs_are_named(desktop, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert problems(desktop) == [wlroots.NO_WTYPE, wlroots.NO_HOTKEY, wlroots.NO_FRONT_WINDOW]
    assert desktop.focus.front() is None
    with pytest.raises(DesktopError, match="needs wtype"):
        desktop.typing.type("hello")


def test_backspace_and_shift_enter_reach_a_window(sway, desktop):
    typed = sway.terminal("editor")
    desktop.typing.press(Stroke.BACKSPACE)
    desktop.typing.press(Stroke.LINE_BREAK)
    desktop.typing.type("a")
    eventually(lambda: typed.read_bytes().endswith(b"a"))
    # This is how foot writes Enter with Shift.
    assert typed.read_bytes() == b"\x7f\x1b[27;2;13~a"
