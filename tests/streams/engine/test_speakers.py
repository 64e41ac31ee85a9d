import asyncio
import itertools
import threading
import tracemalloc
import weakref
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from streams.engine.models.catalog import SPEAKERS, ModelError
from streams.engine.models.store import ModelStore
from streams.engine.scheduler import Job, Need, Priority, Scheduler
from streams.engine.speakers import clustering, features, recognition, stage, voices
from streams.engine.speakers.diarizer import Diarizer, assemble
from streams.engine.speakers.turns import Diarization
from streams.engine.speakers.vectors import unit
from tests.support.hex import PATIENCE, eventually, until
from tests.support.speech import OTHER_SENTENCE, SENTENCE, conversation, join, say, silence

NOBODY = Diarization((), ())
STEP = np.zeros(voices.STEP, np.float32)


@pytest.fixture(scope="module")
def diarizer(speaker_models):
    return Diarizer(speaker_models)


def by_telephone(samples):
    spectrum, hertz = np.fft.rfft(samples), np.fft.rfftfreq(len(samples), 1 / 16000)
    return np.fft.irfft(spectrum * ((hertz > 300) & (hertz < 3400))).astype(np.float32)


@pytest.mark.parametrize("line", [np.asarray, by_telephone, lambda samples: samples / 30])
def test_three_voices_get_their_turns(diarizer, line):
    talk = conversation(
        ("man", SENTENCE),
        ("woman", OTHER_SENTENCE),
        ("other woman", SENTENCE),
        ("man", OTHER_SENTENCE),
    )
    found = diarizer.diarize([line(talk.samples)])
    assert [turn.speaker for turn in found.turns] == [0, 1, 2, 0]
    for turn, true in zip(found.turns, talk.turns, strict=True):
        assert (turn.start_ms, turn.end_ms) == pytest.approx((true.start_ms, true.end_ms), abs=400)
    assert np.linalg.norm(found.voiceprints, axis=1) == pytest.approx([1, 1, 1], abs=1e-5)


@pytest.mark.parametrize("seconds", [0.9, 3])
def test_a_short_clip_has_one_speaker(diarizer, seconds):
    found = diarizer.diarize([say()[: round(seconds * 16000)]])
    assert [turn.speaker for turn in found.turns] == [0]
    assert found.turns[0].end_ms <= seconds * 1000


@pytest.mark.parametrize("seconds", [0, 0.01, 11])
def test_silence_has_no_speaker(diarizer, seconds):
    assert diarizer.diarize([silence(seconds)], count=2) == NOBODY


@pytest.mark.parametrize("count", [0, -1, 33])
def test_an_impossible_count_is_refused(diarizer, count):
    with pytest.raises(ValueError, match="from 1 to 32"):
        diarizer.diarize([], count)


def test_only_a_telephone_line_is_narrowband():
    assert features.narrowband(features.filter_banks(by_telephone(say())))
    assert not features.narrowband(features.filter_banks(say()))


@pytest.mark.parametrize("length", [1, 159_999, 160_000, 160_001, 239_920, 500_000])
def test_chunks_cover_the_audio_however_it_is_cut(length):
    audio = np.arange(length, dtype=np.float32)
    cuts = np.sort(np.random.default_rng(length).integers(0, length, 9))
    chunks = list(voices.in_steps(np.split(audio, cuts), voices.CHUNK))
    for index, chunk in enumerate(chunks):
        assert np.array_equal(chunk, audio[index * voices.STEP :][: voices.CHUNK])
    assert [chunk[-1] == audio[-1] for chunk in chunks] == [False] * (len(chunks) - 1) + [True]


def heard(people, likeness=0.0):
    """Chunks of made-up voices, of whom one speaks for each step. A phrase is 30% noise."""
    chance, step = np.random.default_rng(1), voices.STEP // voices.FRAME
    common, *own = unit(chance.normal(size=(max(people) + 2, 192)))

    def phrase(person, span):
        voice = likeness**0.5 * common + (1 - likeness) ** 0.5 * own[person]
        noisy = unit(voice + 0.65 * unit(chance.normal(size=192)))
        return voices.Phrase(0, (span,), 2.5, noisy.astype(np.float16))

    for index, (first, second) in enumerate(itertools.pairwise(people)):
        phrases = phrase(first, (0, step)), phrase(second, (step, 589))
        yield voices.Chunk(index * step, 589, phrases)


def on_one_channel(chunks, count=None):
    return assemble(([chunk] for chunk in chunks), count, [None])


def test_a_long_meeting_keeps_a_late_and_brief_speaker():
    people = [0, 0, 1, 2, 1] * 80 + [3] * 3 + [0, 1] * 5
    found = on_one_channel(heard(people, likeness=0.3))
    assert [turn.speaker for turn in found.turns] == [who for who, _ in itertools.groupby(people)]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_given_count_is_kept(count):
    found = on_one_channel(heard([0, 0, 1, 1, 2, 2] * 4), count)
    assert {turn.speaker for turn in found.turns} == set(range(count))
    assert len(found.voiceprints) == count


@pytest.mark.parametrize("count", [4, 5, 32])
def test_no_voice_is_split_for_people_who_are_never_heard_alone(count):
    people = [0, 0, 1, 1, 2, 2] * 4
    turns = on_one_channel(heard(people), count).turns
    assert [turn.speaker for turn in turns] == [0, 1, 2] * 4
    assert turns == on_one_channel(heard(people)).turns


def test_a_given_count_parts_alike_voices_and_ignores_a_cough():
    people = [0, 1] * 20
    cough = voices.Phrase(1, ((100, 170),), 1.2, unit(np.ones(192)).astype(np.float16))
    first, *rest = heard(people, likeness=0.75)
    chunks = [voices.Chunk(0, 589, (*first.phrases, cough)), *rest]
    assert len(on_one_channel(chunks).voiceprints) == 1
    turns = [turn for turn in on_one_channel(chunks, 2).turns if turn.end_ms - turn.start_ms > 2000]
    assert [turn.speaker for turn in turns] == people


@pytest.mark.parametrize(("count", "found"), [(None, 3), (1, 2), (2, 2), (3, 3), (5, 3)])
def test_a_count_is_shared_among_channels_and_no_speaker_spans_two(count, found):
    steps = zip(heard([0, 0, 1, 1] * 4), heard([0] * 16), strict=True)
    turns = assemble(map(list, steps), count, [1, 3]).turns
    places = {(turn.speaker, turn.channel) for turn in turns}
    assert sorted(speaker for speaker, _ in places) == [*range(found)]
    assert [channel for _, channel in places].count(3) == 1


def interview(*answers):
    questions = itertools.cycle([SENTENCE, OTHER_SENTENCE])
    return join(*(join(say(next(questions)), answer, silence(0.3)) for answer in answers))


@pytest.mark.parametrize("count", [None, 2])
def test_someone_who_gives_only_short_answers_is_a_speaker(diarizer, count):
    talk = interview(*(say(word, "woman") for word in ("Yes.", "No.", "Right.")))
    assert [turn.speaker for turn in diarizer.diarize([talk], count).turns] == [0, 1] * 3


def test_ones_own_short_answers_make_no_further_speaker(diarizer):
    talk = interview(
        *(join(silence(1), say(word), silence(1)) for word in ("Yes.", "No.", "Right."))
    )
    assert len(diarizer.diarize([talk]).voiceprints) == 1


def test_only_a_speaking_pitch_is_voiced():
    cough = np.random.default_rng(1).normal(size=8000) * np.exp(-np.arange(8000) / 2000)
    squeal = np.sin(2 * np.pi * 900 * np.arange(8000) / 16000)
    sounds = say("No.")[3200:], say("Yes.", "woman")[3200:], cough, squeal, silence(0.5)
    voiced = [features.is_voiced(sound, np.arange(0, 5000, 270)) for sound in sounds]
    assert voiced == [True, True, False, False, False]


def test_clustering_takes_no_more_memory_for_more_phrases(monkeypatch):
    monkeypatch.setattr(clustering, "MAX_GROUPS", 64)

    def peak(phrases):
        chance, clusters = np.random.default_rng(1), clustering.Clustering()
        tracemalloc.start()
        for _ in range(phrases):
            clusters.add(clustering.Group(unit(chance.normal(size=192)), 2))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(1000) < 1.5 * peak(100)


def voice(*start):
    return unit(np.pad(np.array(start, np.float32), (0, 192 - len(start))))


@pytest.mark.parametrize(
    ("speakers", "known", "names"),
    [
        ([voice(0, 1), voice(1, 0.3)], {"Ada": voice(1), "Bo": voice(0, 0, 1)}, {1: "Ada"}),
        ([voice(1, 1)], {"Ada": voice(1)}, {}),
        ([voice(1)], {"Ada": voice(1, 0.3), "Bo": voice(1, 0, 0.4)}, {}),
        ([voice(1, 0.3), voice(1, 0, 0.4)], {"Ada": voice(1)}, {}),
        ([voice(1, 0.8), voice(1, 0, 0.1)], {"Ada": voice(1)}, {1: "Ada"}),
        ([], {"Ada": voice(1)}, {}),
        ([voice(1)], {}, {}),
    ],
    ids=["clear", "weak", "two names", "two speakers", "the closer", "no speaker", "no name"],
)
def test_a_name_is_given_only_beyond_doubt(speakers, known, names):
    assert recognition.recognize(speakers, known) == names


def test_merged_voiceprints_lean_to_the_longer_one():
    assert recognition.merged([voice(1), voice(0, 1)], [4, 3]) == pytest.approx(voice(4, 3))
    assert recognition.merged([voice(1), voice(0, 1)], [0, 0]) == pytest.approx(voice(1, 1))


class Counter:
    """Takes the diarizer's place, and stands still in a step while `go` is clear."""

    def __init__(self):
        self.samples, self.go = 0, threading.Event()
        self.go.set()

    def diarize(self, pieces, count, channels):
        for piece in pieces:
            self.samples += len(piece)
            assert self.go.wait(PATIENCE)
        return NOBODY


class Dictation:
    priority, label = Priority.DICTATION, "dictation"

    def __init__(self):
        self.done = threading.Event()

    def need(self):
        return None if self.done.is_set() else Need.FINAL

    def next_job(self):
        return Job(Need.FINAL, lambda abort: self.done.set())


@pytest.fixture
def engine(tmp_path):
    async def prepare(model):
        assert model == SPEAKERS

    with closing(Scheduler()) as scheduler:
        store = ModelStore(tmp_path)
        yield SimpleNamespace(scheduler=scheduler, store=store, prepare=prepare, quitting=False)


@pytest.fixture
def counter(monkeypatch):
    counter = Counter()
    monkeypatch.setattr(stage, "Diarizer", lambda folder: counter)
    return counter


def test_dictation_goes_first_and_no_audio_is_lost(engine, counter):
    async def run():
        counter.go.clear()
        search = stage.find_speakers(engine, [silence(12)], "meeting", on_progress=progress.append)
        task, dictation = asyncio.create_task(search), Dictation()
        await until(lambda: counter.samples)
        engine.scheduler.add(dictation)
        await until(dictation.done.is_set)
        counter.go.set()
        await until(lambda: engine.scheduler.load().waiting == ("meeting",))
        assert counter.samples == len(STEP)
        engine.scheduler.remove(dictation)
        await task

    progress = []
    asyncio.run(run())
    assert counter.samples == len(silence(12))
    assert progress == [4995, 9990, 12000]


@pytest.mark.parametrize("ending", [asyncio.CancelledError, stage.Quitting])
def test_a_waiting_search_can_end(engine, counter, ending):
    async def run():
        engine.scheduler.add(Dictation())
        task = asyncio.create_task(stage.find_speakers(engine, itertools.repeat(STEP), "meeting"))
        await until(lambda: engine.scheduler.load().waiting == ("meeting",))
        if ending is stage.Quitting:
            engine.quitting = True
        else:
            task.cancel()
        with pytest.raises(ending):
            await task

    asyncio.run(run())
    eventually(lambda: not engine.scheduler.load().waiting)
    assert counter.samples == 0


def test_a_failing_recording_frees_the_engine(engine, counter):
    def pieces():
        yield STEP
        raise OSError("unreadable")

    with pytest.raises(OSError, match="unreadable"):
        asyncio.run(stage.find_speakers(engine, pieces(), "meeting"))
    eventually(lambda: engine.scheduler.load().running is None)


def test_the_models_are_dropped_afterwards(engine, monkeypatch):
    def load(folder):
        loaded.append(weakref.ref(counter := Counter()))
        return counter

    loaded = []
    monkeypatch.setattr(stage, "Diarizer", load)
    asyncio.run(stage.find_speakers(engine, [STEP], "meeting"))
    assert [reference() for reference in loaded] == [None]


def test_missing_or_damaged_models_name_the_remedy(engine):
    async def refuse(model):
        raise ModelError("No network.")

    with pytest.raises(ModelError, match="hex models remove speakers"):
        asyncio.run(stage.find_speakers(engine, [], "meeting"))
    engine.prepare = refuse
    with pytest.raises(ModelError, match=r"No network\. Run `hex models prepare speakers`"):
        asyncio.run(stage.find_speakers(engine, [], "meeting"))
