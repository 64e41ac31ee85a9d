from collections.abc import Callable
from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from meetings import runtime, storage
from meetings.errors import MeetingError
from meetings.models import Meeting
from meetings.pages import transcript
from meetings.settings import NOTES

Action = Callable[[HttpRequest, Meeting], None]


def page(request: HttpRequest, meeting_id: str) -> HttpResponse:
    if "HX-Request" in request.headers and not Meeting.objects.filter(id=meeting_id).exists():
        return HttpResponseClientRedirect(reverse("meetings"))
    meeting = get_object_or_404(Meeting, id=meeting_id)
    context = {
        **transcript.context(meeting, request.GET.get("q", "")),
        "notes_service": NOTES.stored(),
    }
    return render(request, "meetings/meeting.html", context)


@require_POST
def button(request: HttpRequest, meeting_id: str, act: Action) -> HttpResponse:
    """Acts and goes back to the meeting, or to the list once the meeting is gone."""
    found = Meeting.objects.filter(id=meeting_id)
    try:
        if meeting := found.first():
            act(request, meeting)
    except MeetingError as error:
        messages.error(request, str(error))
    if found.exists():
        return redirect("meeting", meeting_id)
    # Reading them clears the message of a first click, whose page was never shown.
    list(messages.get_messages(request))
    messages.success(request, "The meeting is deleted.")
    return redirect("meetings")


def retry(request: HttpRequest, meeting: Meeting) -> None:
    runtime.current().require_enabled()
    # It is refused where an earlier click has reopened it.
    with suppress(MeetingError):
        storage.reopen(meeting)


def delete(request: HttpRequest, meeting: Meeting) -> None:
    storage.delete(meeting)
