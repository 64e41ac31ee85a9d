"""Which keys give which characters on GNOME and KDE, where only the layout's own can be pressed."""

import sys

assert sys.platform != "win32"

import ctypes
import os
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import c_char_p, c_uint32, c_void_p
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from jeepney import DBusAddress

from dictation.desktop.interface import DesktopError
from dictation.desktop.wayland.portal import Bus
from dictation.desktop.wayland.programs import output
from dictation.desktop.wayland.wire import WaylandSocket, number_in

GET_KEYBOARD, KEYMAP, CAPABILITIES, HAS_KEYBOARD, TEXT_FORMAT, DOWN = 1, 0, 0, 2, 1, 1
# XKB numbers keys 8 higher than Linux does.
OFFSET = 8
# The main block. The number pad's keys depend on Num Lock.
CHARACTER_KEYS = (*range(2, 55), 57, 86, 89, 124)
SHIFT, CONTROL, ALT_GR = 0xFFE1, 0xFFE3, 0xFE03
LEDS = Path("/sys/class/leds")
# GNOME loads the owner's layouts three at a time.
GNOME_GROUP = 3


@dataclass(frozen=True)
class Chord:
    keycodes: tuple[int, ...]
    """Modifiers first, as Linux numbers them."""

    keysym: int


@dataclass(frozen=True)
class Layout:
    chords: dict[str, Chord]
    keycodes: dict[int, int]
    """By keysym, for what needs no modifier."""


def possible_layouts(desktop: str) -> list[Layout]:
    """The layouts of which one is in use. None if the keys' meaning can't be known."""
    try:
        layouts = parse(_keymap())
        if desktop == "KDE" and len(layouts) > 1:
            with closing(Bus()) as bus:
                kwin = DBusAddress("/Layouts", "org.kde.KWin", "org.kde.KeyboardLayouts")
                return layouts[bus.call(kwin, "getLayout")[0] :][:1]
    except (DesktopError, OSError):
        return []
    return _chosen_in_gnome(layouts) if desktop == "GNOME" else layouts


def caps_lock() -> bool:
    """Wayland tells only the window that has the focus, but the keyboard's light shows it."""
    with suppress(OSError):
        return any(led.read_text().strip() != "0" for led in LEDS.glob("*::capslock/brightness"))
    return False


def _chosen_in_gnome(layouts: list[Layout]) -> list[Layout]:
    """GNOME doesn't tell which is in use, and adds one that the owner can't switch to."""
    try:
        sources = output("gsettings", "get", "org.gnome.desktop.input-sources", "sources")
    except DesktopError:
        return layouts
    # An input method would make other words of the letters.
    if "('ibus'" in sources:
        return []
    return layouts[: min(sources.count("('xkb'"), GNOME_GROUP) or None]


def _keymap() -> bytes:
    keymaps, capabilities = [b""], [0]

    def on_seat(event: int, body: bytes) -> None:
        if event == CAPABILITIES:
            capabilities.append(number_in(body))

    def on_keyboard(event: int, body: bytes) -> None:
        if event == KEYMAP:
            keymaps.append(os.pread(wayland.fds[-1], number_in(body[4:]), 0))

    with closing(WaylandSocket()) as wayland:
        seat = wayland.bind("wl_seat", handler=on_seat)
        wayland.sync()
        if capabilities[-1] & HAS_KEYBOARD:
            wayland.send(seat, GET_KEYBOARD, wayland.new(on_keyboard))
            wayland.sync()
    return keymaps[-1]


@lru_cache(maxsize=1)
def parse(text: bytes) -> list[Layout]:
    if not text:
        return []
    xkb = _library()
    context = xkb.xkb_context_new(0)
    keymap = xkb.xkb_keymap_new_from_string(context, text, TEXT_FORMAT, 0)
    count = xkb.xkb_keymap_num_layouts(keymap) if keymap else 0
    layouts = [_layout(keymap, index) for index in range(count)]
    xkb.xkb_keymap_unref(keymap)
    xkb.xkb_context_unref(context)
    return layouts


def _layout(keymap: int, index: int) -> Layout:
    keycodes: dict[int, int] = {}
    for keycode, keysym in _keysyms(keymap, index, ()):
        keycodes.setdefault(keysym, keycode)
    chords: dict[str, Chord] = {}
    for modifiers in (), (SHIFT,), (ALT_GR,), (SHIFT, ALT_GR):
        if set(modifiers) <= keycodes.keys():
            held = tuple(keycodes[modifier] for modifier in modifiers)
            for keycode, keysym in _keysyms(keymap, index, held):
                character = chr(_library().xkb_keysym_to_utf32(keysym))
                if keycode in CHARACTER_KEYS and character.isprintable():
                    chords.setdefault(character, Chord((*held, keycode), keysym))
    return Layout(chords, keycodes)


def _keysyms(keymap: int, index: int, held: tuple[int, ...]) -> Iterator[tuple[int, int]]:
    xkb = _library()
    state = xkb.xkb_state_new(keymap)
    xkb.xkb_state_update_mask(state, 0, 0, 0, 0, 0, index)
    for keycode in held:
        xkb.xkb_state_update_key(state, keycode + OFFSET, DOWN)
    for keycode in range(1, 128):
        yield keycode, xkb.xkb_state_key_get_one_sym(state, keycode + OFFSET)
    xkb.xkb_state_unref(state)


@cache
def _library() -> ctypes.CDLL:
    xkb = ctypes.CDLL("libxkbcommon.so.0")
    for name, result, *arguments in (
        ("context_new", c_void_p, c_uint32),
        ("context_unref", None, c_void_p),
        ("keymap_new_from_string", c_void_p, c_void_p, c_char_p, c_uint32, c_uint32),
        ("keymap_num_layouts", c_uint32, c_void_p),
        ("keymap_unref", None, c_void_p),
        ("state_new", c_void_p, c_void_p),
        ("state_update_mask", c_uint32, c_void_p, *[c_uint32] * 6),
        ("state_update_key", c_uint32, c_void_p, c_uint32, c_uint32),
        ("state_key_get_one_sym", c_uint32, c_void_p, c_uint32),
        ("state_unref", None, c_void_p),
        ("keysym_to_utf32", c_uint32, c_uint32),
    ):
        function = getattr(xkb, f"xkb_{name}")
        function.restype, function.argtypes = result, arguments
    return xkb
