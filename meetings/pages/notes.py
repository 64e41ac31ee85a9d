"""The notes on a meeting's page."""

from asgiref.sync import sync_to_async
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from common.errors import OwnerError
from meetings import queries, runtime
from meetings.chat import note_versions, questions, rendering
from meetings.errors import MeetingError
from meetings.models import Job, Kind, Meeting
from meetings.pages.meeting import Action, button
from meetings.settings import NOTES
from meetings.templatetags.meeting_filters import notes_digest


def card(request: HttpRequest, meeting_id: str) -> HttpResponse:
    """Nothing while the page has it as it is, which leaves a selection in it alone."""
    meeting = Meeting.objects.filter(id=meeting_id).first()
    if not meeting or request.GET.get("shown") == notes_digest(meeting):
        return HttpResponse(status=204)
    return _card(request, meeting)


def _card(request: HttpRequest, meeting: Meeting, **context: object) -> HttpResponse:
    context |= {"meeting": meeting, "notes_service": NOTES.stored(), "card_only": True}
    return TemplateResponse(request, "meetings/notes.html", context)


@require_POST
def card_button(request: HttpRequest, meeting_id: str, act: Action) -> HttpResponse:
    """A `button` that answers htmx with the card alone, so that the audio plays on."""
    if "HX-Request" not in request.headers:
        return button(request, meeting_id, act)
    found = Meeting.objects.filter(id=meeting_id)
    with transaction.atomic():
        if not (meeting := found.first()):
            return HttpResponseClientRedirect(reverse("meetings"))
        try:
            act(request, meeting)
        except MeetingError as error:
            return _card(request, found.get(), refusal=str(error))
        return _card(request, found.get())


def _shows_current_notes(request: HttpRequest, meeting: Meeting) -> bool:
    """The form names the notes that it acts on, so a late second click leaves new ones alone."""
    return request.POST.get("replaces") in (None, str(meeting.notes_at_ms or ""))


def write(request: HttpRequest, meeting: Meeting) -> None:
    runtime.current().require_enabled()
    if _shows_current_notes(request, meeting):
        Job.want(Kind.NOTES, meeting=meeting)


def cancel(request: HttpRequest, meeting: Meeting) -> None:
    meeting.cancel(Kind.NOTES)


def restore(request: HttpRequest, meeting: Meeting) -> None:
    if _shows_current_notes(request, meeting):
        note_versions.restore(meeting)


def remove(request: HttpRequest, meeting: Meeting) -> None:
    if _shows_current_notes(request, meeting):
        note_versions.remove(meeting)


@require_POST
async def ask(request: HttpRequest, meeting_id: str) -> HttpResponse:
    question = request.POST.get("question", "")
    context: dict[str, object] = {"question": question}
    try:
        answer = await questions.ask(await sync_to_async(queries.find)(meeting_id), question)
        starts = [entry.start_ms for entry in answer.cited]
        context |= {"answer": answer, "html": rendering.html(answer.text, starts)}
    except OwnerError as error:
        context["problem"] = str(error)
    return TemplateResponse(request, "meetings/answer.html", context)
