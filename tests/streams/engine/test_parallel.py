"""Several uploads at once. The test answers each of them, in the order that it likes."""

import queue
import random
import threading
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np
import pytest

from common.outbound.endpoint import ServiceError
from streams.engine.events import Cancelled, Ending, Segment
from streams.engine.models.catalog import REMOTE
from streams.engine.recognizer import Abort, Hints, Reading
from streams.engine.remote.transcription import RemoteTranscription
from streams.engine.remote.uploads import UploadScheduler
from streams.engine.scheduler import Priority
from streams.engine.slot import Slot
from streams.engine.vocabulary import Vocabulary
from streams.engine.voice import FRAME, Frame
from streams.engine.windows import Window
from tests.support.hex import PATIENCE, eventually

LIMIT = 3
BUSY = ServiceError("It is busy.", "unavailable", retry_after=0.001)
AWAY = ServiceError("It is away.", "unavailable", retry_after=600)
REFUSED = ServiceError("It needs your consent.", "consent_required")


@dataclass(eq=False)
class Request:
    number: int
    abort: Abort
    answers: queue.Queue = field(default_factory=queue.Queue)

    def answer(self, error=None):
        self.answers.put(error or Reading(f"w{self.number}"))


class Service:
    """A window's samples are its number."""

    def __init__(self, scheduler):
        self.scheduler, self.arrivals, self.open, self.peak = scheduler, queue.Queue(), set(), 0
        self.slot, self.rule = Slot(REMOTE, recognizer=self), None

    def reader(self, hints):
        return self

    def read(self, audio, abort, settle_before=0):
        request = Request(int(audio[0]), abort)
        self.open.add(request)
        self.peak = max(self.peak, len(self.open))
        (self.rule or self.arrivals.put)(request)
        try:
            with abort.by(lambda: request.answer(InterruptedError())):
                if isinstance(answer := request.answers.get(timeout=PATIENCE), Exception):
                    raise answer
                return answer
        finally:
            self.open.remove(request)

    def take(self, count):
        arrived = (self.arrivals.get(timeout=PATIENCE) for _ in range(count))
        return sorted(arrived, key=lambda request: request.number)

    def begin(self, numbers, priority=Priority.BACKGROUND, partials=False):
        events = queue.Queue()
        options = {"priority": priority, "label": priority.name, "hints": Hints("en")}
        work = RemoteTranscription(
            self.scheduler,
            self.slot,
            events.put,
            partials=partials,
            vocabulary=Vocabulary(),
            **options,
        )
        work.outcome = lambda: heard(events)
        with self.scheduler.lock:
            self.scheduler.add(work)
            work._take([*map(window, numbers)], None)
            work.finish()
        return work


def window(number):
    start, end = number * FRAME, (number + 1) * FRAME
    return Window(start, end, start, end, (Frame(np.full(FRAME, number, np.float32), 1, False),))


def heard(events):
    texts = []
    while not isinstance(event := events.get(timeout=PATIENCE), Ending):
        assert isinstance(event, Segment)
        assert event.index == len(texts)
        texts.append(event.text)
    return " ".join(texts), event


def text_of(numbers):
    return " ".join(f"w{number}" for number in numbers)


@pytest.fixture
def service():
    with closing(UploadScheduler(LIMIT)) as scheduler:
        service = Service(scheduler)
        yield service
        assert service.peak <= scheduler.limit
        eventually(lambda: not service.open)


def test_answers_in_any_order_give_text_in_order(service):
    file = service.begin(range(4))
    first, second, third = service.take(3)
    assert service.scheduler.load().running == "BACKGROUND"
    third.answer()
    service.take(1)[0].answer()
    second.answer()
    first.answer()
    text, final = file.outcome()
    assert text == final.text == "w0 w1 w2 w3"


def test_a_higher_class_takes_one_place_and_only_when_all_are_taken(service):
    file = service.begin(range(2))
    first, second = service.take(2)
    sessions = [service.begin([10], Priority.INTERACTIVE)]
    [one] = service.take(1)
    assert not second.abort.requested
    sessions.append(service.begin([20], Priority.INTERACTIVE))
    [other] = service.take(1)
    assert (other.number, first.abort.requested, second.abort.requested) == (20, False, True)
    service.rule = Request.answer
    for request in (first, one, other):
        request.answer()
    assert [work.outcome()[0] for work in (file, *sessions)] == ["w0 w1", "w10", "w20"]


@pytest.mark.parametrize("patience", [0, 600], ids=["overdue", "fresh"])
@pytest.mark.parametrize("priority", [Priority.INTERACTIVE, Priority.BACKGROUND])
def test_dictation_goes_first_when_every_place_is_taken(service, monkeypatch, priority, patience):
    monkeypatch.setattr("streams.engine.scheduler.PATIENCE_SECONDS", patience)
    other = service.begin(range(6), priority)
    stalled = service.take(3)
    dictation = service.begin([50], Priority.DICTATION)
    [request] = service.take(1)
    assert request.number == 50
    service.rule = Request.answer
    request.answer()
    assert dictation.outcome()[0] == "w50"
    for request in stalled:
        request.answer()
    assert other.outcome()[0] == text_of(range(6))


def test_a_failure_comes_after_the_text_before_it_and_stops_the_rest(service):
    file = service.begin(range(6))
    first, second, third = service.take(3)
    second.answer(REFUSED)
    eventually(lambda: len(service.scheduler._uploads) == 2)
    first.answer()
    text, failure = file.outcome()
    assert (text, failure.reason) == ("w0", "consent_required")
    eventually(lambda: third.abort.requested)
    assert service.arrivals.empty()


def test_cancelling_stops_every_upload(service):
    file = service.begin(range(6))
    requests = service.take(3)
    file.cancel()
    assert file.outcome() == ("", Cancelled())
    eventually(lambda: all(request.abort.requested for request in requests))
    assert service.arrivals.empty()


def test_one_pause_serves_all_that_were_refused_and_answers_are_kept(service):
    file = service.begin(range(4))
    first, second, third = service.take(3)
    first.answer(AWAY)
    eventually(lambda: file in service.scheduler._turns._deferred_until)
    second.answer()
    third.answer(AWAY)
    eventually(lambda: service.scheduler.load().running is None)
    assert service.arrivals.empty()
    again = []
    service.rule = lambda request: (again.append(request.number), request.answer())
    with service.scheduler.lock:
        service.scheduler._turns._deferred_until.clear()
        service.scheduler.reconsider()
    assert file.outcome()[0] == text_of(range(4))
    assert sorted(again) == [0, 2, 3]


def test_live_speech_gets_through_a_service_that_takes_one_at_a_time(service):
    sessions = [service.begin([n], Priority.INTERACTIVE, partials=True) for n in range(3)]
    first, *refused = service.take(3)
    for request in refused:
        request.answer(ServiceError("It answered 429.", "unavailable"))
    eventually(lambda: len(service.scheduler.load().waiting) == 2)
    service.rule = Request.answer
    first.answer()
    assert [session.outcome()[0] for session in sessions] == ["w0", "w1", "w2"]


@pytest.mark.parametrize("partials", [True, False])
def test_a_service_that_always_fails_is_given_up(service, partials):
    service.rule = lambda request: request.answer(BUSY)
    assert service.begin(range(6), partials=partials).outcome()[1].message == "It is busy."


def test_a_file_waits_for_a_busy_service_and_keeps_what_is_done(service):
    service.scheduler.set_limit(1)
    file = service.begin(range(2))
    for error in None, BUSY, BUSY, None:
        service.take(1)[0].answer(error)
    assert file.outcome()[1].text == "w0 w1"


@pytest.mark.parametrize(("partials", "tries"), [(False, 6), (True, 1)])
def test_the_waits_are_bounded_and_not_for_live_speech(service, partials, tries):
    sent = []
    service.rule = lambda request: (sent.append(request), request.answer(BUSY))
    assert service.begin([0], partials=partials).outcome()[1].message == "It is busy."
    assert len(sent) == tries


def test_a_new_limit_holds_at_once(service):
    file = service.begin(range(5))
    service.take(3)
    service.scheduler.set_limit(5)
    assert [request.number for request in service.take(2)] == [3, 4]
    file.cancel()


@pytest.mark.parametrize("seed", range(10))
def test_no_mix_of_delays_refusals_and_classes_changes_the_text(service, seed):
    chance = random.Random(seed)
    refused = {start + n for start in range(0, 80, 20) for n in chance.sample(range(20), 4)}
    delays = [chance.uniform(0, 0.003) for _ in range(80)]

    def rule(request):
        error = BUSY if request.number in refused else None
        refused.discard(request.number)
        threading.Timer(delays[request.number], request.answer, [error]).start()

    service.rule = rule
    ranges = [range(start, start + 20) for start in range(0, 80, 20)]
    classes = chance.choices([*Priority], k=4)
    works = [*map(service.begin, ranges, classes)]
    assert [work.outcome()[0] for work in works] == [*map(text_of, ranges)]
