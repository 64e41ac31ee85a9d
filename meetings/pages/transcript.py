"""What changes on a meeting's page.

Each part and each line carries a digest. An open page sends those that it has, and gets the others.
"""

from collections.abc import Set
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django_htmx.http import HttpResponseClientRedirect

from meetings import queries
from meetings.documents.speaker_shares import speaker_shares
from meetings.models import Meeting, Status
from meetings.pages import lines
from meetings.tracks import COMPRESSED

# Templates in meetings/, each drawn in an element of that name.
MEETING_PARTS = "title", "status", "warnings", "speaker_work", "player"
TRANSCRIPT_PARTS = "lanes", "transcript_head"


def context(
    meeting: Meeting, query: str = "", version: str = "", known: Set[str] = frozenset()
) -> dict[str, Any]:
    """Leaves out what has a `known` digest, and the whole transcript if it has that `version`."""
    state, complete = meeting.state, meeting.status == Status.COMPLETE
    playable = complete and (meeting.folder / COMPRESSED).exists()
    shared = {"meeting": meeting, "state": state, "complete": complete, "playable": playable}
    # The version is read first, so that a change made meanwhile is fetched again.
    current = _version(meeting, state, playable)
    parts = _parts(MEETING_PARTS, shared, known)
    if version == current:
        return shared | {"version": current, "parts": parts}
    entries = queries.without_word_times(meeting) if complete else queries.transcript(meeting)
    figures = {
        "lanes": speaker_shares(meeting, entries) if complete else [],
        "has_lines": bool(entries),
        "edited_count": sum(entry.edited for entry in entries),
    }
    parts |= _parts(TRANSCRIPT_PARTS, shared | figures, known)
    changed = SafeString("".join(lines.changed(entries, complete, query, known)))
    return shared | {
        "version": current,
        "parts": parts,
        "lines": changed,
        "line_ids": [*lines.line_ids(entries)],
    }


def updates(request: HttpRequest, meeting_id: str) -> HttpResponse:
    """Posted to, since a long meeting's digests don't fit in an address."""
    if not (meeting := Meeting.objects.filter(id=meeting_id).first()):
        return HttpResponseClientRedirect(reverse("meetings"))
    form = request.POST
    known = set(form.get("digests", "").split())
    changes = context(meeting, form.get("q", ""), form.get("version", ""), known)
    had = set(form.get("lines", "").split())
    gone = had.difference(changes.get("line_ids", had))
    return render(request, "meetings/updates.html", changes | {"gone": sorted(gone)})


def _parts(names: tuple[str, ...], shared: dict[str, Any], known: Set[str]) -> dict[str, str]:
    parts: dict[str, str] = {}
    for name in names:
        html = render_to_string(f"meetings/{name}.html", shared)
        if (digest := lines.digest((name, html))) not in known:
            wrapper = '<div id="{}-part" data-digest="{}">{}</div>'
            parts[name] = format_html(wrapper, name.replace("_", "-"), digest, html)
    return parts


def _version(meeting: Meeting, state: str, playable: bool) -> str:
    entries = list(meeting.entries.values_list("id", "said_by", "text", "original_text"))
    names = list(meeting.speakers.values_list("id", "name", "named_by"))
    return lines.digest((entries, names, meeting.shared_microphone, str(state), playable))
