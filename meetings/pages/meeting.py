import json

from asgiref.sync import async_to_sync
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from meetings import formats, queries, runtime, storage
from meetings.errors import MeetingError
from meetings.models import SPEAKERS, Meeting
from meetings.settings import NOTES
from meetings.work.tracks import COMPRESSED

EXPORTS = {
    "md": "text/markdown",
    "srt": "text/plain",
    "vtt": "text/vtt",
    "json": "application/json",
}


def page(request: HttpRequest, meeting_id: str) -> HttpResponse:
    meeting = get_object_or_404(Meeting, id=meeting_id)
    entries = queries.transcript(meeting)
    lanes = {name: [e for e in entries if e.source == source] for source, name in SPEAKERS.items()}
    context = {
        "meeting": meeting,
        "state": meeting.state,
        "entries": entries,
        "lanes": {name: spoken for name, spoken in lanes.items() if spoken},
        "playable": (meeting.folder / COMPRESSED).exists(),
        "notes_service": NOTES.stored(),
        "exports": list(EXPORTS),
    }
    return render(request, "meetings/meeting.html", context)


def export(request: HttpRequest, meeting_id: str, form: str) -> HttpResponse:
    meeting = get_object_or_404(Meeting, id=meeting_id)
    if form not in EXPORTS:
        raise Http404
    if form == "json":
        content = json.dumps(queries.show(meeting.id), ensure_ascii=False)
    else:
        content = formats.render(meeting, queries.transcript(meeting), form)
    name = f"{slugify(meeting.title, allow_unicode=True) or meeting.id}.{form}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, f"{EXPORTS[form]}; charset=utf-8", headers=headers)


@require_POST
def rename(request: HttpRequest, meeting_id: str) -> HttpResponse:
    storage.rename(get_object_or_404(Meeting, id=meeting_id), request.POST.get("title", ""))
    return redirect("meeting", meeting_id)


@require_POST
def write_notes(request: HttpRequest, meeting_id: str) -> HttpResponse:
    meeting = get_object_or_404(Meeting, id=meeting_id)
    if refusal := runtime.current().refusal:
        messages.error(request, refusal)
    else:
        meeting.change(notes_wanted=True, notes_problem="")
    return redirect("meeting", meeting_id)


@require_POST
def retry(request: HttpRequest, meeting_id: str) -> HttpResponse:
    app = runtime.current()
    try:
        if app.refusal:
            raise MeetingError(app.refusal)
        storage.reopen(get_object_or_404(Meeting, id=meeting_id))
        async_to_sync(app.adopt)(meeting_id)
    except MeetingError as error:
        messages.error(request, str(error))
    return redirect("meeting", meeting_id)


@require_POST
def delete(request: HttpRequest, meeting_id: str) -> HttpResponse:
    try:
        storage.delete(get_object_or_404(Meeting, id=meeting_id))
    except MeetingError as error:
        messages.error(request, str(error))
        return redirect("meeting", meeting_id)
    messages.success(request, "The meeting is deleted.")
    return redirect("meetings")
