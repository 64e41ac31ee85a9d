"""Recordings that change language, and English that is hard to hear. A seed picks the parts."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from benchmarks import corpus, exchanges
from streams.audio import pcm
from streams.engine.chinese import HAN

GAPS = (0.2, 0.4, 0.9)
TURNS = 6
ROOM_SECONDS = 1


def alternating(english, chinese, random, number):
    """Six sentences, of the two languages in turn."""
    short = [clip for clip in english if 2 <= clip.seconds <= 8]
    pools = [short, chinese] if number % 2 else [chinese, short]
    picks = [random.permutation(len(pool)) for pool in pools]
    turns = [pools[n % 2][picks[n % 2][n // 2]] for n in range(TURNS)]
    return exchanges.joined(turns, map(exchanges.spoken, turns), GAPS[number % len(GAPS)])


def lost(case, heard):
    """The sentences of which under half came in their own language."""
    chinese = [said for said in case.sentences if HAN.search(said)]
    english = [said for said in case.lost(heard) if said not in chinese]
    return english + [said for said in chinese if _share_heard(said, heard) < 0.5]


def in_noise(clips, real, random, decibels):
    """Each clip in a room, with one of the noises this far below it."""
    noises = corpus.load(real / "noise")
    rooms = [
        path for path in sorted((real / "rooms").iterdir()) if path.suffix in (".wav", ".flac")
    ]
    made = []
    for clip in clips:
        room = corpus.read_audio(rooms[random.integers(len(rooms))])[
            : pcm.from_seconds(ROOM_SECONDS)
        ]
        size = len(clip.samples) + len(room)
        far = np.fft.irfft(np.fft.rfft(clip.samples, size) * np.fft.rfft(room, size), size)
        noise = np.resize(noises[random.integers(len(noises))].samples, size)
        mixed = far / far.std() + noise / noise.std() * 10 ** (-decibels / 20)
        made.append(replace(clip, samples=(0.5 * mixed / np.abs(mixed).max()).astype(np.float32)))
    return made


def characters(text):
    """Digits count as the numerals that the references spell."""
    return re.sub(r"[\W_]", "", text.lower()).translate(
        str.maketrans("0123456789幺", "零一二三四五六七八九一")
    )


def _share_heard(said, heard):
    """Characters of the same sound count, since a misspelled sentence is not a lost one."""
    from pypinyin import lazy_pinyin

    ours, theirs = (lazy_pinyin([*characters(text)]) for text in (said, heard))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) / len(ours)
