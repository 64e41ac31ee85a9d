"""Short exchanges between people, made from single sentences. A seed picks the sentences."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from benchmarks import corpus
from streams.audio import pcm

OVERLAPS = (0.3, 0.8)
QUIET_DECIBELS = (-18, -22, -26)
TELEPHONE_HERTZ = (300, 3400)
HISS = 0.0004
LANGUAGES = ("de", "es", "fr", "pt")
TURN_SECONDS = (3, 8)
# Shorter runs of letters are common to any two sentences.
SHORTEST_MATCH = 4


@dataclass(frozen=True)
class Exchange:
    samples: pcm.Samples
    sentences: tuple[str, ...]

    @property
    def text(self):
        return " ".join(self.sentences)

    def lost(self, heard):
        """The sentences of which under half of the letters came."""
        return [said for said in self.sentences if _share_heard(said, heard) < 0.5]


def overlapping(clips, random, number):
    """Four turns of two people, each of whom begins before the other has ended."""
    first, second = _by_two_people(clips, random)
    turns = [first[0], second[0], first[1], second[1]]
    return joined(turns, map(spoken, turns), -OVERLAPS[number % len(OVERLAPS)])


def quiet(clips, random, number):
    """A voice on the telephone, far down, between two loud sentences."""
    first, second = _by_two_people(clips, random)
    gain = 10 ** (QUIET_DECIBELS[number % len(QUIET_DECIBELS)] / 20)
    faint = gain * _on_the_telephone(spoken(second[0]))
    turns = [first[0], second[0], first[1]]
    return joined(turns, [spoken(first[0]), faint, spoken(first[1])], 0.4)


def mixed(clips, foreign, random, number):
    """English before another language, after it, or between two of its sentences."""
    english = _by_two_people(clips, random)[0][0]
    others = foreign[LANGUAGES[number % len(LANGUAGES)]]
    one, another = (others[index] for index in random.permutation(len(others))[:2])
    turns = [[english, one], [one, english], [one, english, another]][number % 3]
    return joined(turns, map(spoken, turns), 0.3)


def build(clips, real, seed, count):
    """`count` of each kind, by its name."""
    random = np.random.default_rng(seed)
    foreign = {language: corpus.load(real / language) for language in LANGUAGES}
    return {
        "overlapping": [overlapping(clips, random, number) for number in range(count)],
        "quiet": [quiet(clips, random, number) for number in range(count)],
        "mixed": [mixed(clips, foreign, random, number) for number in range(count)],
    }


def _by_two_people(clips, random):
    short = [clip for clip in clips if TURN_SECONDS[0] <= clip.seconds <= TURN_SECONDS[1]]
    shuffled = [short[index] for index in random.permutation(len(short))]
    by_speaker = {c.speaker: [o for o in shuffled if o.speaker == c.speaker] for c in shuffled}
    return [own for own in by_speaker.values() if len(own) > 1][:2]


def spoken(clip):
    """Without its quiet ends, and as loud as the others."""
    loudness = np.convolve(np.abs(clip.samples), np.ones(320), "same")
    first, last = np.flatnonzero(loudness > 0.08 * loudness.max())[[0, -1]]
    trimmed = clip.samples[max(first - 800, 0) : last + 800]
    return trimmed * np.float32(0.05 / trimmed.std())


def _on_the_telephone(samples):
    hertz = np.fft.rfftfreq(len(samples), 1 / pcm.SAMPLE_RATE)
    passed = (hertz >= TELEPHONE_HERTZ[0]) & (hertz <= TELEPHONE_HERTZ[1])
    narrow = np.fft.irfft(np.fft.rfft(samples) * passed, len(samples))
    return (narrow * samples.std() / narrow.std()).astype(np.float32)


def joined(turns, sounds, gap_seconds):
    samples, start = np.zeros(0, np.float32), pcm.from_seconds(0.3)
    for sound in sounds:
        samples = np.pad(samples, (0, max(start + len(sound) - len(samples), 0)))
        samples[start : start + len(sound)] += sound
        start += len(sound) + pcm.from_seconds(gap_seconds)
    samples = np.pad(samples, (0, pcm.from_seconds(0.3)))
    samples += HISS * np.random.default_rng(0).standard_normal(len(samples), np.float32)
    return Exchange(samples.clip(-1, 1), tuple(turn.text for turn in turns))


def _share_heard(said, heard):
    ours, theirs = (re.sub(r"\W", "", corpus.normalize(text)) for text in (said, heard))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size >= SHORTEST_MATCH) / len(ours)
