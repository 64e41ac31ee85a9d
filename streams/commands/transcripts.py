"""What `hex transcribe` prints."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import count, groupby
from pathlib import Path

import click

from common.http.replies import Json
from common.printable import UNPRINTABLE, printable
from streams import subtitles
from streams.engine import text
from streams.engine.events import Final, Segment
from streams.engine.speakers.turns import Turn


@dataclass(frozen=True)
class Speech:
    """What one speaker says before another does."""

    speaker: str | None
    text: str
    segments: tuple[Segment, ...]


def render(name: str, final: Final, output_format: str) -> str:
    if output_format == "text":
        return f"{final.text}\n"
    if output_format == "json":
        return _json_line(name, asdict(final))
    return subtitles.WRITERS[output_format](subtitles.cues(final.segments))


def speeches(final: Final, turns: Iterable[Turn], styled: Callable[[Final], Final]) -> list[Speech]:
    """Each is styled alone, or one person's "no, wait" would take back another's words."""
    from streams.engine.speakers import assignment  # Late, so that commands start without numpy.

    found, numbers = [], dict[int, int]()
    for speaker, run in groupby(assignment.split(final.segments, turns), key=lambda pair: pair[0]):
        written = _styled_part(final, [segment for _, segment in run], styled)
        if written.text.strip():
            # A channel's noises may have taken a number, and its only word may have had none.
            if speaker is not None and written.segments[0].channel:
                speaker = numbers.setdefault(speaker, len(numbers))
            label = None if speaker is None else f"Speaker {speaker + 1}"
            found.append(Speech(label, written.text.strip(), written.segments))
    return found


def styled_by_channel(final: Final, styled: Callable[[Final], Final]) -> Final:
    """As in `speeches`, no rule may reach from one person's words into another's."""
    if not any(segment.channel for segment in final.segments):
        return styled(final)
    runs = groupby(final.segments, key=lambda segment: segment.channel)
    parts = [_styled_part(final, [*run], styled) for _, run in runs]
    segments = (segment for part in parts for segment in part.segments)
    return replace(
        final,
        text=text.join(part.text.strip() for part in parts),
        segments=tuple(replace(segment, index=index) for index, segment in enumerate(segments)),
    )


def _styled_part(final: Final, segments: list[Segment], styled: Callable[[Final], Final]) -> Final:
    heard = text.join(segment.text for segment in segments)
    return styled(replace(final, text=heard, segments=tuple(segments)))


def with_speakers(name: str, final: Final, said: list[Speech], output_format: str) -> str:
    if output_format == "text":
        lines = (f"{each.speaker}: {each.text}" if each.speaker else each.text for each in said)
        return "\n".join(lines) + "\n"
    if output_format == "json":
        index = count()
        segments = [
            {**asdict(segment), "index": next(index), "speaker": speech.speaker}
            for speech in said
            for segment in speech.segments
        ]
        whole = replace(final, text=text.join(speech.text for speech in said), segments=())
        return _json_line(name, {**asdict(whole), "segments": segments})
    labelled = ((speech.speaker or "", segment) for speech in said for segment in speech.segments)
    return subtitles.WRITERS[output_format](subtitles.dialogue(labelled))


def rttm(recording_id: str, turns: Iterable[Turn]) -> str:
    return "".join(
        f"SPEAKER {recording_id} 1 {turn.start_ms / 1000:.3f} "
        f"{(turn.end_ms - turn.start_ms) / 1000:.3f} "
        f"<NA> <NA> Speaker_{turn.speaker + 1} <NA> <NA>\n"
        for turn in turns
    )


def recording_ids(names: Iterable[str]) -> Iterator[str]:
    """RTTM's fields are parted by spaces, and lines with one id are read as one recording."""
    taken = set()
    for name in names:
        stem = "stdin" if name == "-" else Path(click.format_filename(name)).stem
        chosen = stem = printable(re.sub(r"\s", "_", stem))
        numbers = count(2)
        while chosen in taken:
            chosen = f"{stem}-{next(numbers)}"
        taken.add(chosen)
        yield chosen


def _json_line(name: str, fields: Json) -> str:
    fields = {key: value for key, value in fields.items() if key != "lower_case"}
    line = json.dumps({"file": click.format_filename(name), **fields}, ensure_ascii=False)
    # JSON itself escapes only the first 32 control characters.
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
