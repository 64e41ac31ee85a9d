"""Decides which of a file's audio tracks are read.

A call may be saved with a track for each speaker. A film's languages and commentaries hold
different speech too, but they run side by side instead of taking turns.
"""

from dataclasses import dataclass

import av
import numpy as np
from av.container import InputContainer

from common.printable import printable
from streams.audio import crosstalk, survey
from streams.audio.crosstalk import STEPS_A_SECOND, Power
from streams.audio.pcm import InvalidAudio

MAX_TRACKS = 16
MAX_NAME = 40
# Two tracks run side by side if both talk for this share of the time that the sparser one does.
SIDE_BY_SIDE = 2 / 3
# Less is enough in two languages, or in stretches of over two seconds, where people would give way.
PLAINLY_SIDE_BY_SIDE = 1 / 4
# Not if one only interjects, for up to this long and this share of the other's time.
INTERJECTING_STEPS, INTERJECTING_SHARE = 3 * STEPS_A_SECOND, 0.15
# About -66 dB.
AUDIBLE = 4e-8


@dataclass(frozen=True)
class Track:
    index: int
    name: str
    language: str
    channels: int
    """How many could each hold a person. Surround sound counts as one, and so do too many."""

    readable: bool
    default: bool

    def __str__(self) -> str:
        return f"{self.index + 1} ({self.name})" if self.name else str(self.index + 1)


def candidates(container: InputContainer, number: int | None) -> list[Track]:
    """The one that was asked for, or else all of them with the main one first."""
    found = [_describe(*each) for each in enumerate(container.streams.audio)]
    if not found:
        raise InvalidAudio("This file has no audio track.")
    if number is not None:
        if not 1 <= number <= len(found):
            raise InvalidAudio(f"This file has no audio track {number}. It has {_listed(found)}.")
        found = [found[number - 1]]
    found.sort(key=lambda track: (not track.readable, not track.default))
    if not found[0].readable:
        raise InvalidAudio("This file's audio codec is not supported.")
    return found


def choose(tracks: list[Track], power: Power) -> tuple[list[int], list[int]]:
    """The places in `tracks` of those to read, and of those that are left out but not silent."""
    audible = np.flatnonzero(power.sum(axis=2).max(axis=1) > AUDIBLE).tolist()
    varying = [n for n in audible if crosstalk.above_floor(power[[n]]).sum() > AUDIBLE]
    chosen = (varying or audible or [0])[:1]
    for place in varying[1:]:
        together = [*chosen, place]
        languages = {tracks[n].language for n in together} - {""}
        if _converse(power[together], len(languages) > 1):
            chosen = together
    chosen.sort(key=lambda place: tracks[place].index)
    return chosen, [place for place in audible if place not in chosen]


def warnings(left_out: list[Track], unreadable: list[Track]) -> list[str]:
    found = []
    if left_out:
        number = left_out[0].index + 1
        found.append(
            f"This file's audio tracks sound at the same time, so it was read without "
            f"{_listed(left_out)}. To read that, pick track {number} (--track {number} in a "
            f"command, track={number} in a request)."
        )
    if unreadable:
        found.append(f"The codec of {_listed(unreadable)} is not supported, so it was left out.")
    return found


def _converse(power: Power, in_two_languages: bool) -> bool:
    """Whether the last of these tracks takes part in the others' conversation."""
    if len(survey.distinct(power)) < len(power) or _is_mixed_in(power):
        return False
    talking = survey.talking(power)
    others, last = talking[:-1].any(axis=0), talking[-1]
    both, (sparser, busier) = others & last, sorted([others.sum(), last.sum()])
    if in_two_languages:
        return bool(both.sum() <= PLAINLY_SIDE_BY_SIDE * sparser)
    if both.sum() <= min(INTERJECTING_STEPS + INTERJECTING_SHARE * busier, busier / 2):
        return True
    lasting = crosstalk.widened(~crosstalk.widened(~both, STEPS_A_SECOND), STEPS_A_SECOND)
    return bool(
        both.sum() <= SIDE_BY_SIDE * sparser and lasting.sum() <= PLAINLY_SIDE_BY_SIDE * sparser
    )


def _is_mixed_in(power: Power) -> bool:
    """Whether the last track is a part of another, as where a screen recorder adds a mix of all."""
    levels = crosstalk.above_floor(power).sum(axis=2)
    as_loud = (levels[-1] > survey.LOUD * levels[-1].max()) & (levels < crosstalk.TIE * levels[-1])
    copied = crosstalk.copies(power)[:, -1] & as_loud
    return bool(copied.any() and not crosstalk.solos(power)[-1].any())


def _describe(index: int, stream: av.AudioStream) -> Track:
    tags = {key.lower(): value for key, value in stream.metadata.items()}
    language = "" if tags.get("language") == "und" else tags.get("language", "")
    readable = stream.codec_context is not None
    channels = stream.layout.nb_channels if readable else 0
    apart = 0 < channels <= MAX_TRACKS and not stream.layout.name.startswith(("5.", "6.", "7."))
    return Track(
        index,
        printable(tags.get("title") or tags.get("name") or language)[:MAX_NAME],
        language,
        channels if apart else 1,
        readable,
        default=bool(stream.disposition & av.stream.Disposition.default),
    )


def _listed(tracks: list[Track]) -> str:
    names = ", ".join(map(str, tracks[:MAX_TRACKS])) + (", …" if tracks[MAX_TRACKS:] else "")
    return f"tracks {names}" if len(tracks) > 1 else f"track {names}"
