"""Which hotkeys may be chosen, and what each press means."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation.desktop.combination import MODIFIERS, UnusableHotkey, parse
from dictation.desktop.interface import Key
from dictation.desktop.matcher import Matcher
from dictation.gestures import Gestures

# What version 0.1 could store as the hotkey.
HOTKEYS = (
    *(f"{side}_{key}" for side in ("right", "left") for key in ("ctrl", "alt", "shift", "super")),
    *(f"f{number}" for number in range(1, 21)),
    "pause",
    "scroll_lock",
)
SHORT = {"C": "left_ctrl", "R": "right_ctrl", "A": "left_alt", "S": "left_shift", "W": "left_super"}
SAID = dict(zip(Key, ("down", "up", "esc", "other", "down2", "up2"), strict=True))


def play(script, hotkey, second=None, on_key=None):
    """+key presses, -key releases. Returns what was reported, and what was swallowed."""
    seen, swallowed = [], []
    matcher = Matcher(hotkey, on_key or seen.append, second)
    for step in script.split():
        act = matcher.press if step[0] == "+" else matcher.release
        if act(SHORT.get(step[1:], step[1:])):
            swallowed.append(step)
    return " ".join(SAID[key] for key in seen), " ".join(swallowed)


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_every_released_hotkey_is_kept_as_it_is(platform):
    assert tuple(str(parse(name, platform)) for name in HOTKEYS) == HOTKEYS


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("Right-Ctrl", "right_ctrl"),
        (" Scroll Lock ", "scroll_lock"),
        ("SPACE + Alt + control", "ctrl+alt+space"),
        ("Win+Ctrl", "ctrl+super"),
        ("right shift+left shift", "left_shift+right_shift"),
        ("left_ctrl+left_shift+D", "ctrl+shift+d"),
        ("AltGr", "right_alt"),
        ("middle", "mouse_middle"),
        ("Mouse Back", "mouse_back"),
        ("shift+forward button", "shift+mouse_forward"),
    ],
)
def test_any_spelling_has_one_stored_form(typed, stored):
    assert str(parse(typed)) == stored


@pytest.mark.parametrize(
    ("typed", "platform", "reason"),
    [
        ("a", "linux", "types text"),
        ("space", "linux", "types text"),
        ("shift+7", "linux", "types text"),
        ("altgr+q", "linux", "types text"),
        ("option+e", "darwin", "types text"),
        ("ctrl+c", "linux", "everyday shortcut"),
        ("cmd+v", "darwin", "everyday shortcut"),
        ("ctrl+alt+f2", "linux", "everyday shortcut"),
        ("mouse_left", "linux", "left and right mouse buttons"),
        ("ctrl+right click", "linux", "left and right mouse buttons"),
        ("ctrl+esc", "linux", "Escape cancels"),
        ("ctrl+alt+a+b", "linux", "only one key"),
        ("ctrl+left_ctrl", "linux", "twice"),
        ("ctrl", "linux", "left_ctrl or right_ctrl"),
        ("ctrl+", "linux", "An empty name"),
        ("f21", "linux", "'f21' can't be part"),
    ],
)
def test_a_refusal_gives_its_reason(typed, platform, reason):
    with pytest.raises(UnusableHotkey, match=reason):
        parse(typed, platform)


@given(
    st.lists(st.sampled_from([*MODIFIERS, "altgr", "space", "f9", "back"]) | st.text(), max_size=4)
)
def test_what_is_accepted_reads_back_the_same_in_any_order(names):
    try:
        hotkey = parse("+".join(names))
    except UnusableHotkey:
        with pytest.raises(UnusableHotkey):
            parse("+".join(reversed(names)))
    else:
        assert parse(str(hotkey)) == parse("+".join(reversed(names))) == hotkey


@pytest.mark.parametrize(
    ("hotkey", "script", "reported", "swallowed"),
    [
        ("right_ctrl", "+R +R -R", "down up", ""),
        ("right_ctrl", "+R +c -c -R", "down other up", ""),
        ("right_ctrl", "+S +R -R -S +C", "other other other", ""),
        ("right_alt", "+alt_gr -alt_gr", "down up", ""),
        ("f9", "+f9 +f9 +escape -f9", "down esc up", ""),
        ("ctrl+super", "+W +R -W +W -R -W", "down up down up", ""),
        ("ctrl+super", "+C +W +S -S -W", "down other up", ""),
        ("ctrl+alt+space", "+A +C +space +space -space", "down up", "+space +space -space"),
        ("ctrl+alt+space", "+C +A +space -C -A +space", "down", "+space +space"),
        ("ctrl+alt+space", "+C +space -space +A +S +space", "other other other", ""),
        ("ctrl+alt+space", "+C +A +space +escape -space", "down esc up", "+space -space"),
        ("alt+q", "+alt_gr +q", "other other", ""),
        ("mouse_back", "+mouse_back -mouse_back", "down up", "+mouse_back -mouse_back"),
        ("mouse_back", "+C +mouse_back -mouse_back", "other other", ""),
        (None, "+escape +R", "esc other", ""),
    ],
)
def test_presses(hotkey, script, reported, swallowed):
    assert play(script, hotkey) == (reported, swallowed)


def test_a_release_that_was_never_seen_is_made_up_for():
    seen = []
    matcher = Matcher("ctrl+super", seen.append)
    matcher.press("left_ctrl")
    matcher.press("left_super")
    matcher.correct(set())
    matcher.press("left_ctrl")
    assert seen == [Key.HOTKEY_DOWN, Key.HOTKEY_UP]


@pytest.mark.parametrize(
    ("second", "script", "acts", "phase", "is_second"),
    [
        ("f9", "+f9 -f9 +f9 -f9", "START", "LOCKED", True),
        ("f9", "+f9 -f9 +f9 -f9 +R -R", "START STOP", "IDLE", True),
        ("f9", "+R +f9", "START DISCARD", "IDLE", False),
        ("ctrl+alt+space", "+C +A +space -space -A -C " * 2, "START", "LOCKED", True),
        ("ctrl+alt+space", "+R +A +space", "START DISCARD START", "HELD", True),
        ("ctrl+shift", "+R +S", "START RESTART", "HELD", True),
        ("ctrl+shift", "+R +S -S -R " * 2, "START RESTART RESTART RESTART", "LOCKED", True),
    ],
)
def test_gestures_with_two_hotkeys(second, script, acts, phase, is_second):
    gestures, done = Gestures(), []
    play(script, "right_ctrl", second, lambda key: done.append(gestures.key(key, 0)))
    assert " ".join(act.name for act in done if act) == acts
    assert (gestures.phase.name, gestures.second) == (phase, is_second)


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([*"CRAS", "space", "x"])), max_size=30))
def test_once_all_is_let_go_nothing_is_held_and_text_is_not_swallowed(steps):
    script = " ".join("+-"[up] + key for up, key in steps) + " -C -R -A -S -space -x"
    reported, swallowed = play(script, "right_ctrl", "ctrl+alt+space")
    hotkeys = [word for word in reported.split() if word != "other"]
    assert not hotkeys or hotkeys[-1].startswith("up")
    assert play(f"{script} +space", "right_ctrl", "ctrl+alt+space")[1] == swallowed
