import asyncio
import time
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation.desktop.interface import Key
from dictation.desktop.typist import Typist, typeable
from dictation.gestures import Act, Gestures, Phase
from dictation.owner import OwnerDictation

KEYS = {"down": Key.HOTKEY_DOWN, "up": Key.HOTKEY_UP, "esc": Key.ESCAPE, "c": Key.OTHER_DOWN}


def acts(script):
    """Words are keys, and numbers are seconds that pass."""
    gestures, now, done = Gestures(), 0.0, []
    for word in script.split():
        now += 0 if word in KEYS else float(word)
        done.append(gestures.key(KEYS[word], now) if word in KEYS else gestures.tick(now))
    return " ".join(act.name.lower() for act in done if act)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("down 0.31 up", "start stop"),
        ("down 1 down down up", "start stop"),
        ("down 0.29 up 1", "start discard"),
        ("down 0.1 c 1 down up", "start discard"),
        ("down 0.1 up 0.1 down 0.1 up 300", "start"),
        ("down 0.1 up 0.1 down 0.1 up 5 c down up", "start stop"),
        ("down 0.1 up 0.1 down 0.1 up 5 down c up", "start"),
        ("down 0.1 up 0.1 down 2 up", "start stop"),
        ("down 0.1 up 0.1 down c up", "start discard"),
        ("down 2 esc down up", "start cancel"),
        ("down 0.1 up 0.5 down 0.1 up 0.5", "start discard start discard"),
    ],
)
def test_gestures(script, expected):
    assert acts(script) == expected


@given(st.lists(st.tuples(st.sampled_from(Key), st.floats(0, 1)), max_size=40))
def test_it_is_recording_exactly_when_it_is_not_idle(presses):
    gestures, now, recording = Gestures(), 0.0, False
    for key, wait in presses:
        now += wait
        for act in filter(None, (gestures.tick(now), gestures.key(key, now))):
            assert act is Act.CANCEL or recording == (act is not Act.START)
            recording = act in (Act.START, Act.RESTART)
        assert recording == (gestures.phase is not Phase.IDLE)


def test_a_double_tap_survives_an_event_loop_that_is_late():
    async def double_tap():
        desktop, dictations = Mock(), Mock()
        dictations.begin.side_effect = lambda *_, **__: time.sleep(0.7) or dictation
        typist = Typist(desktop)
        await typist.watch("right_ctrl", OwnerDictation(dictations, typist, Mock(), tuple).on_key)
        _, press, _ = desktop.hotkey.watch.call_args.args
        for key in (Key.HOTKEY_DOWN, Key.HOTKEY_UP) * 2:
            press(key)
        await asyncio.sleep(0.01)
        return dictations.begin.call_count

    dictation = Mock()
    assert asyncio.run(double_tap()) == 1
    assert (dictation.stop.called, dictation.cancel.called) == (False, False)


@given(st.text())
def test_no_control_character_is_ever_typed(text):
    assert not any(
        ord(c) < 32 or 127 <= ord(c) < 160 or c in "\u2028\u2029" for c in typeable(text)
    )
    assert typeable(f"Où\n\x1best\t{text}").startswith("Où est")
