"""A part that waits, as on a consent dialog, holds up nothing else."""

import asyncio
import subprocess
import sys
from threading import Event
from unittest.mock import MagicMock

import pytest

from dictation import runtime
from dictation.desktop import threads, typist
from dictation.desktop.interface import Field, Parts, Problem, Target
from dictation.desktop.typist import FocusSnapshot, NotTyped, Typist
from tests.support.hex import PATIENCE, ROOT

EDITOR = FocusSnapshot(Target("editor", 1), secure=False)
JOBS = {
    "typing": "typing",
    "hotkey": "the hotkey",
    "focus": "the focus",
    "clipboard": "the clipboard",
}


class FakePart:
    """Until `consent` is set, every call blocks."""

    piece_length = 100

    def __init__(self, name):
        self.name, self.calls, self.consent = name, [], Event()
        self.consent.set()

    def _answer(self, value=None):
        self.consent.wait()
        return value

    def problems(self):
        return self._answer([Problem(self.name, "")])

    def front(self):
        return self._answer(EDITOR.target)

    def secure(self):
        return self._answer(False)

    def field(self):
        return self._answer(Field())

    def modifiers_held(self):
        return self._answer(False)

    def type(self, piece):
        self.calls.append(piece)

    def watch(self, hotkey, on_key, second):
        self.calls.append(self._answer(hotkey))

    def close(self):
        self.calls.append(self._answer("closed"))


@pytest.fixture
def parts(monkeypatch):
    monkeypatch.setattr(threads, "ANSWER_SECONDS", 0.5)
    parts = Parts(*map(FakePart, JOBS))
    yield parts
    for name in JOBS:
        getattr(parts, name).consent.set()


def run(work):
    return asyncio.run(asyncio.wait_for(work, PATIENCE))


@pytest.mark.parametrize("blocked", JOBS)
def test_the_blocked_part_is_named_and_the_others_answer_and_close(parts, blocked):
    async def ask():
        desktop = Typist(parts)
        answers = await asyncio.gather(desktop.problems(), desktop.snapshot())
        await desktop.close()
        return answers

    getattr(parts, blocked).consent.clear()
    problems, snapshot = run(ask())
    others = JOBS.keys() - {blocked}
    late = f"The desktop does not answer about {JOBS[blocked]}."
    assert sorted(problem.what for problem in problems) == sorted([late, *others])
    assert snapshot == (FocusSnapshot(None, True, late) if blocked == "focus" else EDITOR)
    assert [getattr(parts, name).calls for name in others] == [["closed"]] * 3


def test_settings_and_typing_go_on_while_the_hotkey_waits(parts, monkeypatch):
    async def follow():
        app = runtime.Runtime(MagicMock())
        for key in "f9", "pause":
            runtime.HOTKEY.live = key
            await app.follow_settings()
        await app.typist.type("Hello.", await app.typist.snapshot())
        assert (parts.typing.calls, parts.hotkey.calls) == (["Hello."], [])
        parts.hotkey.consent.set()
        await app.typist.close()

    for name in "HOTKEY", "MICROPHONE", "PRE_ROLL", "HISTORY_DAYS", "Display":
        monkeypatch.setattr(runtime, name, MagicMock())
    monkeypatch.setattr(runtime.HistoryEntry, "prune", lambda: None)
    monkeypatch.setattr(runtime, "open_desktop", lambda: parts)
    parts.hotkey.consent.clear()
    run(follow())
    assert parts.hotkey.calls == ["f9", "pause", "closed"]


@pytest.mark.parametrize(("blocked", "seconds"), [("typing", 0.1), ("focus", PATIENCE)])
def test_text_that_was_given_up_is_not_typed_later(parts, monkeypatch, blocked, seconds):
    async def dictate():
        desktop = Typist(parts)
        with pytest.raises(NotTyped, match=f"does not answer about {JOBS[blocked]}"):
            await desktop.type("Too late.", EDITOR)
        getattr(parts, blocked).consent.set()
        monkeypatch.setattr(typist, "PIECE_SECONDS", PATIENCE)
        await desktop.type("In time.", EDITOR)

    monkeypatch.setattr(typist, "PIECE_SECONDS", seconds)
    getattr(parts, blocked).consent.clear()
    run(dictate())
    assert parts.typing.calls == ["In time."]


def test_a_permission_that_ends_during_the_wait_lets_nothing_through(parts):
    revoked = Event()
    parts.typing.modifiers_held = revoked.set
    with pytest.raises(NotTyped, match="no longer allowed"):
        run(Typist(parts).type("Hello.", EDITOR, lambda: not revoked.is_set()))
    assert parts.typing.calls == []


def test_the_process_exits_while_every_part_blocks():
    program = """
import asyncio, threading, unittest.mock
from dictation.desktop import interface, threads, typist
threads.ANSWER_SECONDS = 0.1
part = unittest.mock.Mock(close=threading.Event().wait)
asyncio.run(typist.Typist(interface.Parts(part, part, part, part)).close())
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_control_that_goes_down_while_the_focus_is_asked_makes_no_shortcut(parts):
    control, presses = Event(), [True]

    def front():
        if presses and presses.pop():
            control.set()
        return EDITOR.target

    def held_until_seen():
        held = control.is_set()
        control.clear()
        return held

    parts.focus.front, parts.typing.modifiers_held = front, held_until_seen
    parts.typing.type = lambda piece: parts.typing.calls.append((piece, control.is_set()))
    run(Typist(parts).type("w", EDITOR))
    assert parts.typing.calls == [("w", False)]
