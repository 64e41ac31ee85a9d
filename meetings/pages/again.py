"""Transcribing a meeting again, and cancelling that or a search for its speakers."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from meetings import runtime
from meetings.corrections import editing, retranscription, speakers
from meetings.errors import MeetingError
from meetings.models import Meeting
from meetings.pages.dialogs import Dialog
from streams.engine import languages
from streams.engine.models import choosing
from streams.engine.models.catalog import CATALOG, Model


class DropsEdits(Dialog):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        # The digest is read first, so that an edit made meanwhile is asked about again.
        digest = editing.digest(self.meeting)
        return context | {"digest": digest, "edited_count": editing.edited(self.meeting).count()}


class TranscribeAgain(DropsEdits):
    template_name = "meetings/transcribe_again.html"

    def load(self, **ids: int) -> None:
        retranscription.check(self.meeting)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        engine, entered = runtime.current().speech.engine, context.get("entered", {})
        return super().get_context_data(**context) | {
            "models": _models(),
            "chosen_model": entered.get("model", engine.held.model.id),
            "languages": choosing.readable(engine.held.model, engine.store).items(),
            "chosen_language": entered.get("language", self.meeting.language or engine.language),
        }

    def act(self, form: QueryDict) -> None:
        runtime.current().require_enabled()
        if not (model := next((m for m in _models() if m.id == form.get("model")), None)):
            raise MeetingError("That model is not installed.")
        language = model.checked_language(form.get("language", languages.AUTO))
        retranscription.request(self.meeting, model, language, form.get("edits", ""))


class UseNewTranscript(DropsEdits):
    template_name = "meetings/use_new_transcript.html"

    def act(self, form: QueryDict) -> None:
        retranscription.accept(self.meeting, form.get("edits", ""))


@require_POST
def cancel(request: HttpRequest, meeting_id: str, act: Callable[[Meeting], bool]) -> HttpResponse:
    act(Meeting(id=meeting_id))
    return trigger_client_event(HttpResponse(status=204), "meeting-changed")


@require_POST
def download(request: HttpRequest, meeting_id: str) -> HttpResponse:
    with suppress(Meeting.DoesNotExist):
        held = runtime.current().speech.engine.held.model
        retranscription.request_with_download(Meeting(id=meeting_id), held)
    return HttpResponse(status=204, headers={"HX-Trigger": "meeting-changed, database-changed"})


def _models() -> list[Model]:
    """The one in use and the installed ones, so that nothing is downloaded unasked."""
    engine = runtime.current().speech.engine
    return list(dict.fromkeys([engine.held.model, *filter(engine.store.installed, CATALOG)]))


urlpatterns = [
    path("again/", TranscribeAgain.as_view(), name="meeting-again"),
    path("again/use/", UseNewTranscript.as_view(), name="meeting-again-use"),
    path("again/download/", download, name="meeting-again-download"),
    path("again/cancel/", cancel, {"act": retranscription.cancel}, name="meeting-again-cancel"),
    path("speakers/cancel/", cancel, {"act": speakers.cancel}, name="meeting-speakers-cancel"),
]
