"""Every way of reading meetings, for the commands, MCP and the pages alike."""

from typing import Any

from django.db.models import Q

from meetings import times
from meetings.errors import MeetingError
from meetings.models import OPEN, Entry, Meeting, Status
from meetings.search import candidates, index
from meetings.search.query import Query, parse
from meetings.search.ranking import Matches
from streams.engine.text import clean_text

Found = dict[str, Any]
Moment = str | int | None
Offset = str | float | None

VERSION = 1
MAX_LISTED, MAX_FOUND = 200, 50
SHORTEST_PREFIX = 6
LONGEST_QUERY = 1000
MATCHES_A_MEETING, MAX_LINES_FOUND = 3, 100
END_OF_TIME = 2**62


def listing(since: Moment = None, until: Moment = None, limit: int = 20) -> Found:
    _check_limit(limit, MAX_LISTED)
    first, end = _range(since, until)
    still_going = Q(status__in=(Status.STARTING, Status.RECORDING))
    found = Meeting.objects.filter(Q(ended_ms__gte=first) | still_going, timestamp_ms__lt=end)
    readable, skipped = [], []
    # Those that are skipped take up no place, or a page of them would hide all that follow.
    for meeting in found.iterator(limit + 1):
        try:
            readable.append(describe(meeting))
        except MeetingError as error:
            skipped.append({"id": meeting.id, "reason": str(error)})
        if len(readable) > limit:
            break
    return {
        "version": VERSION,
        "meetings": readable[:limit],
        "skipped": skipped,
        "truncated": len(readable) > limit,
    }


def show(name: str, start: Offset = None, end: Offset = None) -> Found:
    meeting = find(name)
    shown = {"version": VERSION, "meeting": describe(meeting), "notes": notes(meeting)}
    entries = entries_between(meeting, start, end)
    shown["entries"] = [describe_entry(entry) for entry in entries]
    if (start, end) != (None, None):
        shown["range"] = dict(zip(("from_ms", "to_ms"), _offsets(start, end), strict=True))
    return shown


def search(
    query: str,
    since: Moment = None,
    until: Moment = None,
    limit: int = 10,
    lines: int = MATCHES_A_MEETING,
    skip: int = 0,
) -> Found:
    """The best `limit` meetings after the first `skip`, each with its best `lines` entries."""
    _check_limit(limit, MAX_FOUND)
    if not 1 <= lines <= MAX_LINES_FOUND:
        raise MeetingError(f"The number of lines must be from 1 to {MAX_LINES_FOUND}.")
    asked = _parse(query)
    starts = candidates.find(asked, *_range(since, until))[skip:]
    ranked = index.ranked(asked, starts[: index.PAGE_LENGTH])
    meetings = Meeting.objects.in_bulk(ranked, field_name="timestamp_ms")
    readable = [meetings[at] for at in ranked if at in meetings and not _damage(meetings[at])]
    results = [_result(each, ranked[each.timestamp_ms], slice(lines)) for each in readable[:limit]]
    return {
        "version": VERSION,
        "results": results,
        "more_meetings": len(readable[limit:]) + len(starts[index.PAGE_LENGTH :]),
        "ignored": list(asked.ignored),
        "only_common_words": bool(asked.exact.text and not asked.terms),
    }


def search_in(name: str, query: str, lines: int, skip: int = 0) -> Found:
    """One meeting as a result of `search`, with the entries that follow its best `skip`."""
    meeting, asked = find(name), _parse(query)
    if asked.is_empty:
        raise MeetingError("There is no word to search for.")
    [matches] = index.ranked(asked, [meeting.timestamp_ms]).values()
    return _result(meeting, matches, slice(skip, skip + lines))


def find(name: str) -> Meeting:
    """By its id, a unique prefix of it, or `latest`."""
    name, meetings = name.strip(), Meeting.objects
    if name.lower() == "latest":
        found = list(meetings.order_by("-id")[:1])
    elif len(name) < SHORTEST_PREFIX:
        raise MeetingError(f"Give latest, or {SHORTEST_PREFIX} or more characters of an id.")
    else:
        found = list(meetings.filter(id=name) or meetings.filter(id__startswith=name)[:2])
    if len(found) > 1:
        raise MeetingError(f"More than one meeting matches {name!r}. Give more of the id.")
    if not found:
        advice = "Give latest, or an id from the list." if meetings.exists() else "There are none."
        raise MeetingError(f"No meeting matches {name!r}. {advice}")
    return found[0]


def transcript(meeting: Meeting) -> list[Entry]:
    return list(meeting.entries.select_related("said_by"))


def without_word_times(meeting: Meeting) -> list[Entry]:
    """A complete meeting's entries. Their word times would take most of the time to load."""
    return list(meeting.entries.select_related("said_by").defer("words", "original_words"))


def entries_between(meeting: Meeting, start: Offset, end: Offset) -> list[Entry]:
    first, last = _offsets(start, end)
    last = END_OF_TIME if last is None else last
    return [e for e in transcript(meeting) if e.end_ms > first and e.start_ms < last]


def describe(meeting: Meeting) -> Found:
    if damage := _damage(meeting):
        raise MeetingError(damage)
    state = meeting.state
    has_lines = state == Status.COMPLETE or meeting.entries.exists()
    return {
        "id": meeting.id,
        "title": meeting.title,
        "timestamp_ms": meeting.timestamp_ms,
        "duration_ms": meeting.duration_ms,
        "application": None,
        "status": str(state),
        "in_progress": state in OPEN,
        "transcript_source": (
            "final" if state == Status.COMPLETE else "rolling" if has_lines else "missing"
        ),
        "warnings": meeting.warnings,
        **({"paused": True} if meeting.paused else {}),
    }


def describe_entry(entry: Entry) -> Found:
    described = {name: getattr(entry, name) for name in ("source", "start_ms", "end_ms", "text")}
    described["speaker"] = entry.known_speaker
    if entry.said_by and entry.said_by.recognized:
        described["recognized"] = True
    return described


def notes(meeting: Meeting) -> Found | None:
    if meeting.notes_at_ms is None:
        return None
    return {
        "title": meeting.notes_title,
        "summary": meeting.summary,
        # It stays when a name in the notes follows a renamed speaker.
        "generated_at_ms": meeting.notes_at_ms,
        **({"outdated": True} if meeting.notes_outdated else {}),
    }


def _parse(query: str) -> Query:
    if len(query) > LONGEST_QUERY:
        raise MeetingError(f"A query is {LONGEST_QUERY} characters at most.")
    return parse(query)


def _result(meeting: Meeting, matches: Matches, wanted: slice) -> Found:
    current = None if meeting.status == Status.COMPLETE else transcript(meeting)
    if current is not None:
        # The index lags behind a meeting that is under way, and its lines may have moved since.
        matches = Matches(index.document(meeting, current), matches.query)
    numbers = matches.lines()
    passages = {number: matches.passage(number) for number in numbers[wanted]}
    needed = {n for number, lines in passages.items() for n in (number, lines[0], lines[-1])}
    entries = _entries_at(meeting, needed) if current is None else dict(enumerate(current))
    shown = [
        (entries[number], entries[lines[0]], entries[lines[-1]])
        for number, lines in passages.items()
        if entries.keys() >= {number, lines[0], lines[-1]}
    ]
    in_notes = [t for n, t in enumerate(index.notes_lines(meeting)) if n == matches.notes_line]
    return {
        "meeting": describe(meeting),
        "in_notes": bool(in_notes),
        "notes_excerpt": clean_text(in_notes[0]) if in_notes else None,
        "entries": [describe_entry(entry) for entry, _, _ in shown],
        "passages": [
            {"start_ms": first.start_ms, "end_ms": max(entry.end_ms, last.end_ms)}
            for entry, first, last in shown
        ],
        "more_entries": len(numbers[wanted.stop :]),
    }


def _entries_at(meeting: Meeting, numbers: set[int]) -> dict[int, Entry]:
    """Loads only these, since a long meeting has thousands."""
    ids = meeting.entries.values_list("id", flat=True)
    number_of = {each: number for number, each in enumerate(ids) if number in numbers}
    entries = meeting.entries.filter(id__in=number_of).select_related("said_by").defer("words")
    return {number_of[entry.id]: entry for entry in entries}


def _damage(meeting: Meeting) -> str | None:
    checks = {
        "status": meeting.status in Status.values,
        "time": all(
            type(ms) is int and 0 < ms < 2**45 for ms in (meeting.timestamp_ms, meeting.ended_ms)
        ),
        "warnings": isinstance(meeting.warnings, list),
    }
    return next((f"Its {part} can't be read." for part, fine in checks.items() if not fine), None)


def _range(since: Moment, until: Moment) -> tuple[int, int]:
    now = times.now_ms()
    return (
        0 if since is None else times.moment_ms(since, now),
        END_OF_TIME if until is None else times.moment_ms(until, now, until=True),
    )


def _offsets(start: Offset, end: Offset) -> tuple[int, int | None]:
    first, last = times.offset_ms(start or 0), None if end is None else times.offset_ms(end)
    if last is not None and last < first:
        raise MeetingError("The range ends before it starts.")
    return first, last


def _check_limit(limit: int, most: int) -> None:
    if not 1 <= limit <= most:
        raise MeetingError(f"The limit must be from 1 to {most}.")
