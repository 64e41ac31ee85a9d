"""The base of the views that fill a dialog and act on what is sent from it.

A field that shows something stored has a hidden twin, `NAME_was`, with the value that it began
with. So a form that was left open saves only what its user changed.
"""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.generic import TemplateView
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from common.errors import OwnerError
from meetings.errors import Conflict, MeetingError
from meetings.models import Meeting


class BaseDialog(TemplateView):
    """An empty answer closes the dialog. A refusal keeps it open, with what was entered."""

    text_field = ""
    """The field whose text is handed back if the dialog's subject is gone."""

    def load(self, **ids: int) -> None:
        """Finds what the address names, or raises MeetingError."""

    def stored(self) -> dict[str, str]:
        """The present value for each field that has a hidden twin."""
        return {}

    def act(self, form: QueryDict) -> None:
        raise NotImplementedError

    def outcome(self, request: HttpRequest) -> HttpResponse:
        """The answer once it has acted."""
        return HttpResponse()

    def value_to_save(self, form: QueryDict, name: str, subject: str) -> str:
        """What is stored, unless the user changed the field. Raises Conflict if both changed."""
        stored, typed = self.stored()[name], form.get(name, "")
        if typed == form.get(f"{name}_was"):
            return stored
        if typed != stored:
            self.require_unchanged(form, name, subject)
        return typed

    def require_unchanged(self, form: QueryDict, name: str, subject: str) -> None:
        if (stored := self.stored()[name]) != form.get(f"{name}_was", stored):
            now = f"\u201c{stored}\u201d" if stored else "empty"
            message = f"{subject} was changed somewhere else, and is now {now}."
            raise Conflict(f"{message} Press again to go on, or close this to keep it.")

    def dispatch(self, request: HttpRequest, *args: Any, **ids: Any) -> HttpResponseBase:
        self._ids = ids
        try:
            self.load(**ids)
        except MeetingError as error:
            context = {"problem": str(error), "unsaved": request.POST.get(self.text_field)}
            return render(request, "meetings/dialog.html", context)
        return super().dispatch(request)

    def get(self, request: HttpRequest, *args: Any, **context: Any) -> HttpResponse:
        """A field that its user has not changed shows what is stored now."""
        stored, entered = self.stored(), request.POST
        sent = {name: entered.get(name, "") for name in stored if entered}
        typed = {name: text for name, text in sent.items() if text != entered.get(f"{name}_was")}
        # A change made elsewhere may be overwritten only once the user has been told of it.
        untold = [] if context.pop("told", False) else typed
        was = stored | {name: entered.get(f"{name}_was", stored[name]) for name in untold}
        return super().get(request, **context, values=stored | typed, was=was)

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            with transaction.atomic():
                # Again, so that nothing changes between the comparison and the write.
                self.load(**self._ids)
                self.act(request.POST)
        except OwnerError as error:
            told = isinstance(error, Conflict)
            return self.get(request, problem=str(error), entered=request.POST, told=told)
        return trigger_client_event(self.outcome(request), "meeting-changed")


class Dialog(BaseDialog):
    """One on a meeting's page."""

    meeting: Meeting

    def dispatch(self, request: HttpRequest, *args: Any, **ids: Any) -> HttpResponseBase:
        if not (meeting := Meeting.objects.filter(id=ids.pop("meeting_id")).first()):
            return HttpResponseClientRedirect(reverse("meetings"))
        self.meeting = meeting
        return super().dispatch(request, **ids)

    def get(self, request: HttpRequest, *args: Any, **context: Any) -> HttpResponse:
        return super().get(request, **context, meeting=self.meeting)
