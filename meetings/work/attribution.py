"""Gives a meeting's lines to the speakers that were found, and gives those their names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field, replace

from django.db.models import F, Min, QuerySet

from meetings.models import MICROPHONE, OWNER, SOURCES, Entry, Meeting, NamedBy, Speaker, Voice
from streams.engine import merging
from streams.engine.events import Segment
from streams.engine.speakers import assignment, recognition
from streams.engine.speakers.turns import Turn, Voiceprint

FAILED = "Finding the speakers failed."
POSTPONED = "The speakers have not been found yet, because their models are not installed."
# An earlier speaker carries on as a new one who has most of their speech, and little else.
MIN_SHARE_OF_OLD, MIN_SHARE_OF_NEW = 1 / 2, 2 / 3
BATCH = 500
CHANNELS = {source: number for number, source in enumerate(SOURCES, 1)}

Line = tuple[int | None, Entry]


@dataclass(frozen=True)
class Findings:
    count: int | None
    shared_microphone: bool
    """What the owner had said when the search began."""

    turns: dict[str, list[Turn]] = field(default_factory=dict)
    """For each track that was searched. A speaker has the same number on both."""

    voiceprints: tuple[Voiceprint, ...] = ()
    """These are compared with the remembered voices, and never stored."""

    problem: str = ""
    """Why there are no turns."""

    postponed: bool = False
    """There was no search, and one stays wanted."""


def apply(meeting: Meeting, findings: Findings) -> None:
    """Call it in a transaction. A line that is not split keeps its id."""
    lines = _lines(meeting, list(meeting.entries.filter(source__in=findings.turns)), findings.turns)
    has_owner = not (meeting.imported or findings.shared_microphone)
    others = meeting.speakers.exclude(number=OWNER) if has_owner else meeting.speakers.all()
    speakers = _speakers_for(meeting, lines, others.in_bulk())
    _store(meeting, [(speakers.get(number), entry) for number, entry in lines])
    if has_owner:
        _give_microphone_to_owner(meeting)
    _renumber(others)
    _recognize(meeting, speakers, findings.voiceprints)
    meeting.change(warnings=_warnings(meeting, findings))


def is_final(meeting: Meeting, findings: Findings) -> bool:
    """Not if there was no search, or the owner's wishes changed at its last moment."""
    wishes = meeting.speaker_count, meeting.shared_microphone
    return not findings.postponed and wishes == (findings.count, findings.shared_microphone)


def is_postponed(meeting: Meeting) -> bool:
    return any(warning.startswith(POSTPONED) for warning in meeting.warnings)


def _warnings(meeting: Meeting, findings: Findings) -> list[str]:
    warnings = [each for each in meeting.warnings if not each.startswith((FAILED, POSTPONED))]
    command = f"`hex meetings find-speakers {meeting.id}`"
    if findings.problem:
        warnings.append(f"{FAILED} {findings.problem} To try again, run {command}.")
    if findings.postponed:
        warnings.append(
            f"{POSTPONED} While `hex start` runs, it tries to download them and find the speakers. "
            f"To do that yourself, run `hex models prepare speakers` and then {command}."
        )
    return warnings


def carry_over(meeting: Meeting, entries: list[Entry]) -> list[Entry]:
    """Gives a new transcript's lines to whoever speaks at that time in the stored one."""
    earlier = meeting.entries.values_list("source", "said_by", "start_ms", "end_ms")
    owner = meeting.speakers.filter(number=OWNER).first() if meeting.microphone_is_owner else None
    turns = {
        source: [Turn(who, *span) for track, who, *span in earlier if track == source and who]
        for source in SOURCES
    }
    known = {turn.speaker for own in turns.values() for turn in own}
    lines = []
    for speaker_id, line in _lines(meeting, entries, turns):
        fallback = owner.id if owner and line.source == MICROPHONE else None
        line.said_by_id = speaker_id if speaker_id in known else fallback
        lines.append(line)
    return lines


def keep_only(meeting: Meeting, entries: list[Entry]) -> None:
    """Stores those that are new, and deletes the meeting's others."""
    stored = set(meeting.entries.values_list("id", flat=True))
    for batch in _batches(list(stored - {entry.id for entry in entries})):
        batch.delete()
    Entry.objects.bulk_create(entry for entry in entries if not entry.id)


def _lines(meeting: Meeting, entries: list[Entry], turns: dict[str, list[Turn]]) -> list[Line]:
    """An import's two tracks are a file's channels, and are read as those are."""
    if not (meeting.imported and len({entry.source for entry in entries}) > 1):
        return [
            line
            for source, own in turns.items()
            for line in split([entry for entry in entries if entry.source == source], own)
        ]
    segments = [
        replace(entry.segment, index=index, channel=CHANNELS[entry.source])
        for index, entry in enumerate(entries)
    ]
    on_channels = [replace(t, channel=CHANNELS[source]) for source in turns for t in turns[source]]
    return list(_cut(entries, assignment.split(merging.interleave(segments), on_channels)))


def split(entries: list[Entry], turns: list[Turn]) -> Iterator[Line]:
    """Cuts lines where the speaker changes. Each part's `said_by` is still the earlier speaker."""
    segments = [replace(e.segment, index=index) for index, e in enumerate(entries)]
    return _cut(entries, assignment.split(segments, turns))


def _cut(entries: list[Entry], parts: Iterable[tuple[int | None, Segment]]) -> Iterator[Line]:
    """A part's `index` is its entry's place."""
    parts_of = defaultdict(list)
    for number, part in parts:
        parts_of[part.index].append((number, part))
    for index, own in parts_of.items():
        entry = entries[index]
        # An edited line stays whole, or its original could not be restored.
        if len(own) == 1 or entry.edited:
            yield _main_speaker(own), entry
            continue
        for number, part in own:
            end_ms, words = max(part.end_ms, part.start_ms + 1), [*map(astuple, part.words)]
            yield number, entry.part(part.start_ms, end_ms, part.text, words)


def _main_speaker(parts: list[tuple[int | None, Segment]]) -> int | None:
    talking_ms: Counter[int | None] = Counter()
    for number, part in parts:
        talking_ms[number] += part.end_ms - part.start_ms
    return talking_ms.most_common(1)[0][0]


def _speakers_for(
    meeting: Meeting, lines: list[Line], earlier: dict[int, Speaker]
) -> dict[int | None, Speaker]:
    """The audio is the same, so who was speaking at the same times has the same voice."""
    shared: Counter[tuple[int | None, int | None]] = Counter()
    old_ms: Counter[int | None] = Counter()
    new_ms: Counter[int | None] = Counter()
    for number, entry in lines:
        length = entry.duration_ms
        shared[entry.said_by_id, number] += length
        old_ms[entry.said_by_id] += length
        new_ms[number] += length
    speakers = {
        number: earlier[old]
        for (old, number), ms in shared.items()
        if old in earlier
        and ms > MIN_SHARE_OF_OLD * old_ms[old]
        and ms >= MIN_SHARE_OF_NEW * new_ms[number]
    }
    return {
        number: speakers.get(number) or meeting.speakers.create(number=number + 1)
        for number in new_ms
        if number is not None
    }


def _store(meeting: Meeting, lines: list[tuple[Speaker | None, Entry]]) -> None:
    whole = defaultdict(list)
    for speaker, entry in lines:
        entry.said_by = speaker
        if entry.id:
            whole[speaker].append(entry.id)
    for speaker, ids in whole.items():
        for batch in _batches(ids):
            batch.update(said_by=speaker)
    others = meeting.entries.exclude(source__in={entry.source for _, entry in lines})
    keep_only(meeting, [*others, *(entry for _, entry in lines)])


def _batches(ids: list[int]) -> Iterator[QuerySet[Entry]]:
    """SQLite limits the number of values in a query."""
    for first in range(0, len(ids), BATCH):
        yield Entry.objects.filter(id__in=ids[first : first + BATCH])


def _give_microphone_to_owner(meeting: Meeting) -> None:
    """Once there is an owner, a line that is someone else's was given to them by hand."""
    if not meeting.speakers.filter(number=OWNER).exists():
        owner = meeting.speakers.create(number=OWNER)
        meeting.entries.filter(source=MICROPHONE).update(said_by=owner)


def _renumber(speakers: QuerySet[Speaker]) -> None:
    """In the order of their first line. A name that matches nobody now waits to be merged."""
    speakers.filter(named_by=NamedBy.VOICE).update(name="", named_by=NamedBy.NOBODY, voice=None)
    speakers.filter(entries=None, name="").delete()
    in_order = speakers.annotate(first_ms=Min("entries__start_ms")).order_by(
        F("first_ms").asc(nulls_last=True), "id"
    )
    for number, speaker in enumerate(in_order, 1):
        speakers.filter(id=speaker.id).update(number=number)


def _recognize(
    meeting: Meeting, speakers: dict[int | None, Speaker], voiceprints: tuple[Voiceprint, ...]
) -> None:
    if not voiceprints:
        return
    known = {v: v.vector for v in Voice.objects.all() if len(v.vector) == len(voiceprints[0])}
    taken = {speaker.label.casefold() for speaker in meeting.speakers.all()}
    for number, voice in recognition.recognize(voiceprints, known).items():
        if number in speakers and voice.name.casefold() not in taken:
            unnamed = meeting.speakers.filter(id=speakers[number].id, named_by=NamedBy.NOBODY)
            if unnamed.update(name=voice.name, named_by=NamedBy.VOICE, voice=voice):
                taken.add(voice.name.casefold())
