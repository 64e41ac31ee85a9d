"""Text whose field can't be checked goes nowhere, and waits in memory for the owner."""

import asyncio
import signal
import tempfile
from dataclasses import replace
from threading import Event

import pytest
from django.contrib.auth.models import User

from dictation import delivery, writing
from dictation.desktop import threads
from dictation.desktop.accessibility import AccessibleFocus
from dictation.desktop.interface import DesktopError, Field, Part, Parts, Target
from dictation.desktop.typist import NotTyped, Typist
from dictation.models import HistoryEntry, withheld
from streams.engine.events import Final
from tests.support.desktop import Screen
from tests.support.hex import eventually

TEXT, HISTORY = "correct horse", "/dashboard/history/"


class App(Part):
    piece_length, failing, failure = 100, "", None

    def __init__(self):
        self.typed, self.leaked, self.recovered = [], [], Event()

    def _answer(self, question, answer):
        if question == self.failing:
            if self.failure:
                raise self.failure
            self.recovered.wait()
        return answer

    def front(self):
        return self._answer("front", Target("editor", 1))

    def secure(self):
        return self._answer("secure", False)

    def field(self):
        return Field()

    def modifiers_held(self):
        return False

    def type(self, piece):
        self.typed.append(piece)

    def copy(self, text):
        self.leaked.append(text)

    def recover(self):
        self.failing = ""
        self.recovered.set()


@pytest.fixture
def desktop(monkeypatch):
    async def leak(*arguments):
        app.leaked.append(arguments)

    app = App()
    withheld.clear()
    monkeypatch.setattr(delivery, "_save", leak)
    monkeypatch.setattr(writing, "rewrite", leak)
    yield app
    app.recover()
    withheld.clear()


@pytest.mark.parametrize("from_the_start", [True, False])
@pytest.mark.parametrize("question", ["front", "secure"])
@pytest.mark.parametrize("failure", [None, DesktopError("No answer."), KeyError(TEXT)])
def test_nothing_leaves_and_nothing_is_lost(
    desktop, monkeypatch, caplog, failure, question, from_the_start
):
    async def dictate():
        typist = Typist(Parts(desktop, desktop, desktop, desktop))
        owner, focus = delivery.Delivery(typist, tuple), await typist.snapshot()
        style = replace(writing.style_for("", "verbatim"), instruction="Be formal.")
        with monkeypatch.context() as patch:
            if not failure:
                patch.setattr(threads, "ANSWER_SECONDS", 0.02)
            desktop.failing, desktop.failure = question, failure
            focus = await typist.snapshot() if from_the_start else focus
            said = await owner.deliver(Final(TEXT, (), 0), focus, style, "en", "")
            assert "may be a password" in said
            assert "hex dictate again" in said
            assert (await owner.again()).startswith("Not typed.")
            with pytest.raises(NotTyped):
                await typist.type(TEXT, focus)
        assert desktop.typed == []
        desktop.recover()
        assert await owner.again() == ""
        await typist.close()

    asyncio.run(dictate())
    assert (desktop.typed, desktop.leaked, TEXT in caplog.text) == ([TEXT], [], False)


def test_history_shows_a_withheld_text_only_once_it_is_kept(desktop, db, client):
    client.force_login(User.objects.create_superuser("owner"))
    wanted, unwanted = (withheld.add(HistoryEntry(text=text)) for text in (TEXT, "hunter two"))
    page = client.get(HISTORY).text
    assert (page.count("Keep in History"), TEXT in page, "hunter" in page) == (2, False, False)
    for _ in range(2):
        client.post(HISTORY, {"withheld": wanted, "keep": ""})
        client.post(HISTORY, {"withheld": unwanted})
    assert ([entry.text for entry in HistoryEntry.objects.all()], withheld.items()) == ([TEXT], [])


def test_a_stuck_app_and_a_lost_bus_are_failures_but_a_closed_app_is_none(monkeypatch):
    def fails():
        try:
            watch.secure()
        except DesktopError:
            return True
        return False

    with tempfile.TemporaryDirectory() as folder, Screen(folder) as screen:
        for name, value in screen.start().environment.items():
            monkeypatch.setenv(name, value)
        dialog = screen.spawn("zenity", "--password", "--title=Secret")
        screen.focus("Secret")
        watch = AccessibleFocus()
        eventually(lambda: not fails() and watch.secure())
        dialog.send_signal(signal.SIGSTOP)
        try:
            eventually(fails)
        finally:
            dialog.kill()
        eventually(lambda: not fails() and not watch.secure())
    eventually(fails)
    assert "does not answer" in watch.problems()[0].what
