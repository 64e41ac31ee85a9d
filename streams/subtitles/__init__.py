"""SubRip and WebVTT."""

import heapq
import html
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from common.wording import clock
from streams.engine import text
from streams.engine.events import Segment
from streams.subtitles import cutting, lines, timing
from streams.subtitles.timing import Cue


def cues(segments: Iterable[Segment]) -> Iterator[Cue]:
    """Each fits in two lines and lasts from 1 to 7 s, and none overlaps the next."""
    return dialogue(("", segment) for segment in segments)


def dialogue(said: Iterable[tuple[str, Segment]]) -> Iterator[Cue]:
    """Like `cues`, for segments with their speakers' names. People may talk at once."""
    by_speaker: dict[tuple[str, int | None], list[Cue]] = {}
    for who, run in groupby(said, key=lambda pair: (pair[0], pair[1].channel)):
        segments = [replace(segment, text=_clean(segment.text)) for _, segment in run]
        by_speaker.setdefault(who, []).extend(cutting.cut(segments, _clean(who[0])))
    return timing.scheduled(heapq.merge(*by_speaker.values(), key=lambda cue: cue.start_ms))


def srt(all_cues: Iterable[Cue]) -> str:
    blocks = []
    for number, cue in enumerate(all_cues, 1):
        shown = (lines.label(_clean(cue.speaker)) + _wrapped(cue)).replace(" \n", "\n")
        # SubRip has no escapes. An invisible word joiner keeps players from seeing markup.
        shown = re.sub(r"<(?=\S)|\{(?=\\)|--(?=>)", "\\g<0>\u2060", shown).strip()
        blocks.append(f"{number}\n{_span(cue, ',')}\n{shown}\n\n")
    return "".join(blocks)


def vtt(all_cues: Iterable[Cue], *, note: str = "") -> str:
    blocks = ["WEBVTT\n\n"]
    if note:
        blocks.append(f"NOTE {_escaped(_clean(note))}\n\n")
    for cue in all_cues:
        label = f"<v {_escaped(_clean(cue.speaker))}>" if cue.speaker else ""
        blocks.append(f"{_span(cue, '.')}\n{label}{_escaped(_wrapped(cue).strip())}\n\n")
    return "".join(blocks)


WRITERS: dict[str, Callable[[Iterable[Cue]], str]] = {"srt": srt, "vtt": vtt}


def _wrapped(cue: Cue) -> str:
    """It starts with a line break if the speaker's label leaves no room beside it."""
    indent = lines.width(lines.label(_clean(cue.speaker)))
    return "\n".join(lines.wrap(_clean(cue.text), indent))


def _clean(line: str) -> str:
    return text.one_line(text.without_controls(text.one_line(line)))


def _escaped(shown: str) -> str:
    return html.escape(shown, quote=False)


def _span(cue: Cue, decimal_mark: str) -> str:
    return f"{_time(cue.start_ms, decimal_mark)} --> {_time(cue.end_ms, decimal_mark)}"


def _time(ms: int, decimal_mark: str) -> str:
    return f"{clock(ms, padded=True)}{decimal_mark}{ms % 1000:03}"
