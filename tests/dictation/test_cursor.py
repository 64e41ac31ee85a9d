"""The owner's text in a pretended app, from the recognized words on."""

import asyncio
import time
from unittest.mock import Mock

import numpy as np
import pytest

from dictation import delivery
from dictation.cursor import UNKNOWN_APP, Cursor, Text
from dictation.desktop.interface import (
    DesktopError,
    Field,
    Key,
    Part,
    Parts,
    Problem,
    Stroke,
    Target,
)
from dictation.desktop.typist import Typist
from dictation.owner import OwnerDictation
from dictation.progress import Live, Progress
from dictation.writing import style_for
from streams.engine.events import Final, Partial, Segment

FAMILY = "👩‍👩‍👧"


class App(Part):
    """It plays every part of the desktop."""

    piece_length, text, password, target = 5, "", False, Target("gedit", 1)
    readable, multiline, whole_clusters = False, None, False

    def watch(self, hotkey, on_key, second):
        self.on_key = on_key

    def front(self):
        return self.target

    def secure(self):
        return self.password

    def modifiers_held(self):
        return False

    def type(self, piece):
        assert "\n" not in piece
        self.text += piece

    def field(self):
        return Field(self.text if self.readable else None, self.multiline)

    def press(self, stroke):
        if stroke is Stroke.LINE_BREAK:
            self.text += "\n"
        elif self.whole_clusters and self.text.endswith(FAMILY):
            self.text = self.text.removesuffix(FAMILY)
        else:
            self.text = self.text[:-1]

    def copy(self, text):
        raise DesktopError("The clipboard did not take the text.")


def typist_of(app):
    return Typist(Parts(app, app, app, app))


@pytest.fixture
def kept(monkeypatch):
    async def save(entry):
        entries[id(entry)] = entry
        return True

    entries = {}
    monkeypatch.setattr(delivery, "_save", save)
    return entries.values()


@pytest.fixture
def dictate(kept):
    def run(app, *steps, style=""):
        """A step is words or an action. Returns what the last words' delivery said."""

        async def work():
            typist = typist_of(app)
            await typist.watch(None, lambda *_: None)
            owner = delivery.Delivery(typist, tuple)
            for step in steps:
                if callable(step):
                    step()
                elif step == "AGAIN":
                    said = await owner.again()
                else:
                    aim, chosen = await typist.snapshot(), style_for(app.target.app, style)
                    said = await owner.deliver(Final(step, (), 0), aim, chosen, "en", "")
            await typist.close()
            return said

        return asyncio.run(work())

    return run


def made(**attributes):
    app = App()
    vars(app).update(attributes)
    return app


@pytest.mark.parametrize("readable", [False, True])
@pytest.mark.parametrize(
    ("style", "steps", "text"),
    [
        ("", ["I think we should.", "Move the launch"], "I think we should move the launch"),
        ("", ["I think we should.", "Move it.", "Scratch that."], "I think we should."),
        ("", ["Hello.", "Wrong.", "Scratch that.", "Right."], "Hello. Right."),
        ("", ["Hello.", "AGAIN"], "Hello. Hello."),
        ("chat", ["I think we should.", "Move it."], "I think we should move it"),
        ("chat", ["It is late.", "Move it."], "It is late. Move it"),
        ("verbatim", ["We should.", "Scratch that."], "We should. Scratch that."),
    ],
)
def test_one_dictation_after_another(dictate, readable, style, steps, text):
    app = made(readable=readable)
    assert (dictate(app, *steps, style=style), app.text) == ("", text)


def test_history_has_both_texts(dictate, kept):
    dictate(made(target=Target("Slack", 1)), "See you soon.")
    assert [(e.verbatim, e.text, e.delivered) for e in kept] == [
        ("See you soon.", "See you soon", True)
    ]


def test_a_password_is_not_typed_again(dictate, kept):
    app = made(password=True)
    said = dictate(app, "Secret.", lambda: setattr(app, "password", False), "AGAIN")
    assert (app.text, list(kept), "Nothing has been dictated" in said) == ("", [], True)


@pytest.mark.parametrize(
    ("between", "reason"),
    [
        (lambda app: app.on_key(Key.OTHER_DOWN), "typed or clicked since the last"),
        (lambda app: app.on_key(Key.ESCAPE), "typed or clicked since the last"),
        (lambda app: setattr(app, "target", Target("gedit", 2)), "Another window"),
        (lambda app: setattr(app, "problems", lambda: [Problem("", "")]), "doesn't tell whether"),
        (lambda app: setattr(app, "field", lambda: Field("Other text")), "no longer the last"),
    ],
)
def test_nothing_is_erased_in_doubt(dictate, between, reason):
    app = App()
    assert reason in dictate(app, "We should.", lambda: between(app), "Scratch that.")
    assert app.text == "We should."
    app = App()
    dictate(app, "We should.", lambda: between(app), "Move it.")
    assert app.text.startswith("We should.")


@pytest.mark.parametrize("whole_clusters", [False, True])
def test_backspaces_follow_what_the_app_counts(dictate, whole_clusters):
    app = made(text="Mine.", readable=True, whole_clusters=whole_clusters)
    assert (dictate(app, f"Hi {FAMILY}{FAMILY} all", "Scratch that."), app.text) == ("", "Mine.")


def test_clusters_are_not_guessed_at(dictate):
    app = App()
    assert "how many Backspaces" in dictate(app, FAMILY, "Scratch that.")
    assert app.text == FAMILY


@pytest.mark.parametrize(
    ("app", "text", "warning"),
    [
        (made(), "a\n\nb", ""),
        (made(target=Target("Slack", 1)), "a\n\nb", ""),
        (made(target=Target("odd", 1), multiline=True), "a\n\nb", ""),
        (made(target=Target("odd", 1)), "a b", UNKNOWN_APP),
        (made(target=None), "a b", UNKNOWN_APP),
        (made(target=Target("XTerm", 1), multiline=True), "a b", ""),
        (made(target=Target("firefox", 1), multiline=False), "a b", ""),
    ],
)
def test_where_a_line_break_is_typed(app, text, warning):
    async def write():
        typist = typist_of(app)
        return await Cursor(typist, tuple).write(Text("a\r\n\n\x1bb"), await typist.snapshot())

    assert (asyncio.run(write()), app.text) == (warning, text)


def test_the_indicator_gets_the_level_the_last_words_and_a_warning():
    progress = Progress()
    progress.hear(Segment(0, 0, 1, "Long ago. " * 20 + "Hello."))
    progress.hear(Partial(1, "How", " are"))
    progress.measure(np.full(320, 0.0316))
    live = progress.live(5, private=False)
    assert (live.level, live.words[0], live.warning) == (0.5, "…", "")
    assert live.words.endswith("ago. Hello. How are")
    assert progress.live(580, private=True) == Live(warning="Recording stops in 20 s.")


@pytest.mark.parametrize("password", [False, True])
def test_live_words_and_a_lost_microphone_are_shown_before_the_ending(password):
    async def speak():
        shown = asyncio.Queue()
        display = Mock(report=reports.append, show_live=shown.put_nowait)
        owner = OwnerDictation(dictations, typist_of(made(password=password)), display, tuple)
        dictation = owner.start()
        dictations.begin.call_args.args[1](Partial(0, "Hello", ""))
        first = await shown.get()
        dictation.recording, dictation.warning = False, "No microphone."
        dictation.on_stop()
        return first.words, await shown.get()

    dictations, reports = Mock(), []
    assert asyncio.run(speak()) == ("" if password else "Hello", Live())
    assert reports == ["No microphone."]


def test_the_second_hotkey_listens_and_writes_in_its_own_style(kept, monkeypatch):
    async def speak():
        owner = OwnerDictation(dictations, typist_of(app), Mock(report=pytest.fail), tuple)
        owner.on_key(Key.SECOND_DOWN, time.monotonic())
        [finishing] = owner.unfinished.values()
        dictations.begin.call_args.args[1](Final("Git checkout dash b.", (), 0))
        await finishing

    app, dictations = made(), Mock()
    dictations.begin.return_value.configure_mock(recording=False, warning="")
    monkeypatch.setattr("dictation.owner.SECOND_STYLE", Mock(live="terminal"))
    asyncio.run(speak())
    assert app.text == "git checkout -b"
    assert dictations.begin.call_args.kwargs["terms"] == style_for("", "terminal").terms("auto")


@pytest.mark.parametrize(
    ("style", "steps", "typed"),
    [
        ("prose", ["一共花了", "三百五十块。"], "一共花了350块。"),
        ("prose", ["我们明天见。", "感叹号。"], "我们明天见！"),
        ("prose", ["好的。", "明天见。", "删掉上一句。"], "好的。"),
        ("chat", ["好的。", "明天见。"], "好的。明天见"),
    ],
)
def test_chinese_goes_on_without_a_space(dictate, style, steps, typed):
    app = made(readable=True)
    dictate(app, *steps, style=style)
    assert app.text == typed
