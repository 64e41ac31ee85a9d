"""The owner's words in calls on loudspeakers, beside the same calls on headphones."""

import tempfile
import time
from dataclasses import dataclass
from itertools import cycle

import jiwer
import numpy as np

from benchmarks import corpus
from benchmarks.report import progress, table
from meetings.work.echo.canceller import cancel
from streams.audio import pcm
from tests.support.hex import Hex
from tests.support.meetings import cut_short, once, show
from tests.support.rooms import echo_of, hiss, room, switched
from tests.support.speech import VOICES, say

ANSWERS = "No.", "Yes.", "Okay.", "Not yet.", "Right.", "Of course.", "Why?", "Sure."
TURNS, LONGEST_TURN_SECONDS, LEVEL_DB = 6, 9, -25
HEADPHONES = "Headphones"


@dataclass(frozen=True)
class Call:
    played: pcm.Samples
    spoken: pcm.Samples
    text: str
    """The owner's."""

    answers: list
    """The text and the middle, in milliseconds, of each short answer."""


def run(bench):
    rooms = [corpus.read_audio(path) for path in sorted((bench.real / "rooms").glob("*.flac"))]
    call = make_call(bench.clips, bench.seed)
    echoes = echoes_of(call.played, *(each / np.linalg.norm(each) for each in rooms[:2]))
    rows, errors = [], {}
    for name, echo in echoes.items():
        progress(name)
        heard = call.spoken + echo + hiss(len(echo))
        first, again = (score(call, each) for each in transcripts(bench, heard, call.played))
        errors[name] = first[0]
        rows.append((name, *(f"{e:.1f}%, {kept}" for e, kept in (first, again))))
    words = len(corpus.normalize(call.text).split())
    print(f"\nErrors in the owner's {words} words, and short answers kept of {len(call.answers)}")
    table(("Output", "First transcript", "Transcribed again"), rows)
    usual = errors.pop(HEADPHONES)
    bench.targets.at_most("Errors over headphones, at worst", max(errors.values()) - usual, 5, "%")
    for name, least in (HEADPHONES, 300), ("First room", 50):
        speed = canceller_speed(call.spoken + echoes[name] + hiss(len(call.played)), call.played)
        bench.targets.at_least(f"The canceller's speed: {name.lower()}", speed, least, "×")


def make_call(clips, seed):
    """A short answer falls into each of the other side's turns, and every second reply overlaps."""
    chance = np.random.default_rng(seed)
    short = [clip for clip in clips if clip.seconds <= LONGEST_TURN_SECONDS]
    picked = cycle(short[index] for index in chance.permutation(len(short)))
    theirs, mine, texts, answers, at = [], [], [], [], 0
    for turn in range(TURNS):
        question, reply = np.concatenate([next(picked).samples for _ in range(2)]), next(picked)
        answer = ANSWERS[(seed * TURNS + turn) % len(ANSWERS)]
        said = say(answer, VOICES[(turn + 1) % 2])
        answer_at = at + round(len(question) * chance.uniform(0.1, 0.5))
        reply_at = at + len(question) + pcm.from_seconds(-1.5 if turn % 2 else 0.5)
        theirs.append((at, question))
        mine += (answer_at, said), (reply_at, reply.samples)
        texts += answer, reply.text
        answers.append((answer, pcm.to_ms(answer_at + len(said) // 2)))
        at = reply_at + len(reply.samples) + pcm.from_seconds(0.3)
    return Call(_track(theirs, at), _track(mine, at), " ".join(texts), answers)


def _track(parts, length):
    track = np.zeros(length, np.float32)
    for at, samples in parts:
        gain = 10 ** ((LEVEL_DB - pcm.levels(samples)[0]) / 20)
        track[at : at + len(samples)] += gain * samples
    return track


def echoes_of(played, first, second):
    """The echo is as loud as the owner, unless its name says otherwise."""
    nothing, seconds = np.zeros_like(played), len(played) / pcm.SAMPLE_RATE
    usual = echo_of(played, second)
    moved = switched(usual, echo_of(played, room(), delay=0.3), seconds * 0.6)
    return {
        HEADPHONES: nothing,
        "First room": echo_of(played, first),
        "Second room": usual,
        "Half a second late": echo_of(played, first, delay=0.5),
        "Drift of 200 ppm": echo_of(played, second, ppm=200),
        "Headphones, then two loudspeakers in turn": switched(nothing, moved, seconds * 0.25),
        "Distorting, and 6 dB louder": 2 * echo_of(played, room(1, 0.5), overdrive=1.5),
    }


def transcripts(bench, heard, played):
    """The owner's entries from the tracks as recorded, and then from the compressed ones."""
    with tempfile.TemporaryDirectory() as folder, Hex(folder) as hex:
        hex("models", "use", "parakeet_v3")
        meeting = cut_short(hex, heard, played)
        first = once(hex.start(command="start"), meeting)
        hex("meetings", "transcribe-again", meeting)
        both = first, show(hex, meeting)
    return [[e for e in shown["entries"] if e["source"] == "microphone"] for shown in both]


def score(call, entries):
    def text_at(ms):
        near = (e["text"] for e in entries if e["start_ms"] - 500 < ms < e["end_ms"] + 500)
        return f" {corpus.normalize(' '.join(near))} "

    text = " ".join(entry["text"] for entry in entries)
    kept = sum(f" {corpus.normalize(answer)} " in text_at(ms) for answer, ms in call.answers)
    return 100 * jiwer.wer(corpus.normalize(call.text), corpus.normalize(text)), kept


def canceller_speed(heard, played):
    began, count = time.process_time(), len(heard) // pcm.from_seconds(2)
    for _ in cancel(*(iter(np.array_split(track, count)) for track in (heard, played))):
        pass
    return len(heard) / pcm.SAMPLE_RATE / (time.process_time() - began)
