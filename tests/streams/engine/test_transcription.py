import queue
import threading
from contextlib import closing

import pytest

from streams.engine.events import Cancelled, Ending, Failed, Final, Partial
from streams.engine.local import LocalTranscription
from streams.engine.models import catalog
from streams.engine.recognizer import Hints, Reading
from streams.engine.scheduler import Priority, Scheduler
from streams.engine.slot import Slot
from streams.engine.vocabulary import Vocabulary
from tests.support.hex import PATIENCE, eventually
from tests.support.speech import join, say, silence


class Puppet:
    """A recognizer that stands still while `go` is clear."""

    def __init__(self):
        self.go, self.started, self.finished, self.failures = threading.Event(), [], [], 0
        self.go.set()

    def reader(self, hints):
        return self

    def read(self, audio, abort, settle_before=0):
        self.started.append(len(audio))
        while not self.go.wait(0.001):
            abort.check()
        if self.failures:
            self.failures -= 1
            raise RuntimeError("a secret transcript")
        self.finished.append(len(audio))
        return Reading("words")


@pytest.fixture
def puppet():
    return Puppet()


@pytest.fixture
def scheduler():
    with closing(Scheduler()) as scheduler:
        yield scheduler


@pytest.fixture
def begin(puppet, scheduler):
    slot = Slot(catalog.find("whisper_tiny"), recognizer=puppet, partials=True)

    def begin(priority=Priority.STREAM, audio=None, partials=False):
        events = queue.Queue()
        options = {
            "priority": priority,
            "label": "",
            "vocabulary": Vocabulary(),
            "partials": partials,
        }
        transcription = LocalTranscription(
            scheduler, slot, events.put, hints=Hints("en"), **options
        )
        transcription.next_event = lambda kind=Ending: next(
            event
            for event in iter(lambda: events.get(timeout=PATIENCE), None)
            if isinstance(event, kind)
        )
        scheduler.add(transcription)
        if audio is not None:
            transcription.push(audio)
            transcription.finish()
        return transcription

    return begin


def test_an_aborted_window_runs_again_with_nothing_lost_or_repeated(begin, puppet):
    puppet.go.clear()
    file = begin(Priority.BACKGROUND, join(say(), silence(1), say()))
    eventually(lambda: puppet.started)
    clip = begin(Priority.INTERACTIVE, say("Stop."))
    eventually(lambda: len(puppet.started) == 2)
    puppet.go.set()
    assert clip.next_event().text == "words"
    assert file.next_event().text == "words words"
    assert puppet.finished == puppet.started[1:]
    assert puppet.started[2] == puppet.started[0]


def test_a_stream_waits_from_the_key_press_until_the_text_is_out(begin, puppet):
    dictation = begin(Priority.DICTATION)
    stream = begin(audio=say())
    assert begin(Priority.INTERACTIVE, say()).next_event().text == "words"
    assert len(puppet.started) == 1
    dictation.finish()
    assert stream.next_event().text == "words"


def test_an_engine_error_fails_one_job_and_logs_no_text(begin, puppet, caplog):
    puppet.failures = 1
    failure = begin(audio=say()).next_event()
    assert isinstance(failure, Failed)
    assert failure.code == "transcription-failed"
    assert "RuntimeError" in caplog.text
    assert "secret" not in caplog.text + failure.message
    assert isinstance(begin(audio=say()).next_event(), Final)


def test_the_reading_made_at_a_pause_is_the_ending(begin, puppet):
    live = begin(partials=True)
    live.push(join(say(), silence(0.15)))
    live.next_event(Partial)
    live.push(silence(0.1))
    live.finish()
    assert live.next_event().text == "words"
    assert len(puppet.started) == 1


def test_tentative_words_bring_their_space(begin, puppet):
    puppet.read = lambda *_, **__: Reading("One two", stable="One")
    live = begin(partials=True)
    live.push(say()[:20_000])
    assert live.next_event(Partial) == Partial(0, "One", " two")


def test_the_ending_aborts_a_partial_that_lacks_the_last_words(begin, puppet):
    puppet.go.clear()
    live = begin(partials=True)
    live.push(say()[:20_000])
    eventually(lambda: puppet.started)
    live.push(say()[20_000:])
    live.finish()
    eventually(lambda: len(puppet.started) == 2)
    puppet.go.set()
    assert live.next_event().text == "words"
    assert puppet.finished == puppet.started[1:]


def test_cancelling_frees_the_engine(begin, puppet):
    puppet.go.clear()
    first = begin(audio=say())
    eventually(lambda: puppet.started)
    begin(Priority.BACKGROUND, say())
    first.cancel()
    assert first.next_event() == Cancelled()
    eventually(lambda: len(puppet.started) == 2)
    assert first.backlog == 0


def test_a_pause_aborts_the_step_that_lacks_the_last_words(begin, puppet):
    puppet.go.clear()
    live = begin(partials=True)
    live.push(say()[:20_000])
    eventually(lambda: puppet.started)
    live.push(join(say()[20_000:], silence(0.15)))
    eventually(lambda: len(puppet.started) == 2)
    puppet.go.set()
    live.next_event(Partial)
    assert puppet.finished == puppet.started[1:]


@pytest.mark.parametrize("priority", Priority)
def test_chores_pause_only_for_work_that_someone_waits_for(begin, puppet, scheduler, priority):
    puppet.go.clear()
    transcription = begin(priority, say())
    eventually(lambda: puppet.started)
    assert scheduler.in_a_hurry() == (priority in (Priority.DICTATION, Priority.INTERACTIVE))
    puppet.go.set()
    transcription.next_event()
    eventually(lambda: not scheduler.in_a_hurry())


def test_a_reader_that_cannot_be_made_fails_one_job(begin, puppet):
    puppet.reader = lambda hints: 1 / 0
    assert begin(audio=say()).next_event().code == "transcription-failed"
    del puppet.reader
    assert begin(audio=say()).next_event().text == "words"


def test_a_stream_finishes_while_a_clip_is_always_being_decoded(begin, scheduler):
    with scheduler.making_way():
        assert begin(audio=say()).next_event().text == "words"
