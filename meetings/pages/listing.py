from collections import defaultdict
from datetime import datetime

from asgiref.sync import sync_to_async
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from meetings import queries, runtime
from meetings.corrections import speakers
from meetings.errors import MeetingError
from meetings.models import Meeting, Speaker
from meetings.pages import files, search
from meetings.pages.forms import SpeakerOptions

PAGE_LENGTH = 30


def page(request: HttpRequest) -> HttpResponse:
    app, query = runtime.current(), request.GET.get("q", "").strip()
    recording = live.meeting if (live := app.recording) else None
    context: dict[str, object] = {"query": query, "recording": recording, "refusal": app.refusal}
    context["options"] = options = SpeakerOptions()
    # They stand outside the element of their form.
    for field in options.fields.values():
        field.widget.attrs["form"] = "start"
    context["files"] = files.context(results=False)
    try:
        if query:
            context |= search.results(request)
        else:
            found = queries.listing(until=request.GET.get("until"), limit=PAGE_LENGTH)
            context |= {**found, "rows": _rows(found["meetings"])}
    except MeetingError as error:
        context["problem"] = str(error)
    return render(request, "meetings/list.html", context)


def _rows(meetings: list[queries.Found]) -> list[dict[str, object]]:
    speakers_of = defaultdict(list)
    listed = Speaker.objects.filter(meeting__in=[each["id"] for each in meetings])
    for speaker in listed.exclude(entries=None):
        speakers_of[speaker.meeting_id].append(speaker)
    return [
        {
            "meeting": each,
            "start": datetime.fromtimestamp(each["timestamp_ms"] / 1000),
            "people": _people(speakers_of[each["id"]]),
        }
        for each in meetings
    ]


def _people(speakers: list[Speaker]) -> str:
    """A name that the owner has not confirmed is left out."""
    names = [each.name for each in speakers if each.name and not each.recognized]
    others = len(speakers) - len(names)
    if not names:
        return f"{others} speakers" if others > 1 else ""
    return ", ".join(names) + (f" and {others} more" if others else "")


@require_POST
async def start(request: HttpRequest) -> HttpResponse:
    app = runtime.current()
    try:
        options = SpeakerOptions.read(request.POST)
        meeting_id = await app.start(request.POST.get("title", ""), options["shared_microphone"])
        if options["count"]:
            await sync_to_async(speakers.request)(Meeting(id=meeting_id), options["count"])
        return redirect("meeting", meeting_id)
    except MeetingError as error:
        # A second press, or another tab, finds it started.
        if live := app.recording:
            return redirect("meeting", live.meeting.id)
        messages.error(request, str(error))
        return redirect("meetings")


@require_POST
async def stop(request: HttpRequest) -> HttpResponse:
    app = runtime.current()
    try:
        return redirect("meeting", await app.stop(request.POST.get("meeting")))
    except MeetingError as error:
        # A second press, or another tab, finds it stopped.
        last = app.live
        if last and not last.active and await Meeting.objects.filter(id=last.meeting.id).aexists():
            return redirect("meeting", last.meeting.id)
        messages.error(request, str(error))
        return redirect("meetings")
