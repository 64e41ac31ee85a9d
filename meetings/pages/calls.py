"""Pausing, bookmarks and the owner's own notes on a meeting's page."""

from contextlib import suppress
from typing import Any

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import path
from django.utils.html import escape
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from common.http.replies import json_reply
from common.wording import clock
from meetings import runtime, times
from meetings.corrections import own_notes
from meetings.errors import Conflict, MeetingError
from meetings.models import LONGEST_TITLE, Meeting
from meetings.pages.dialogs import Dialog


def part(request: HttpRequest, meeting_id: str, name: str) -> HttpResponse:
    if not (meeting := Meeting.objects.filter(id=meeting_id).first()):
        return HttpResponse(status=204)
    return render(request, f"meetings/{name}.html", {"meeting": meeting})


@require_POST
def set_paused(request: HttpRequest, meeting_id: str, paused: bool) -> HttpResponse:
    try:
        async_to_sync(runtime.current().set_paused)(paused, meeting_id)
    except MeetingError as error:
        return _remark(str(error))
    return _remark("")


@require_POST
def add_bookmark(request: HttpRequest, meeting_id: str) -> HttpResponse:
    try:
        at_ms = times.offset_ms(at) if (at := request.POST.get("at")) else None
        bookmark = own_notes.add_bookmark(Meeting(id=meeting_id), at_ms=at_ms)
    except MeetingError as error:
        return _remark(str(error))
    return _remark(f"Bookmarked {clock(bookmark.at_ms)}.")


class EditBookmark(Dialog):
    template_name = "meetings/edit_bookmark.html"
    text_field = "label"

    def load(self, **ids: int) -> None:
        if not (bookmark := self.meeting.bookmarks.filter(id=ids["bookmark_id"]).first()):
            raise MeetingError("That bookmark was removed.")
        self.bookmark = bookmark

    def stored(self) -> dict[str, str]:
        return {"label": self.bookmark.label}

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return context | {"bookmark": self.bookmark, "max_length": LONGEST_TITLE}

    def act(self, form: QueryDict) -> None:
        if "remove" in form:
            self.require_unchanged(form, "label", "The label")
            own_notes.remove_bookmark(self.meeting, self.bookmark.id)
        else:
            label = self.value_to_save(form, "label", "The label")
            own_notes.label_bookmark(self.meeting, self.bookmark.id, label)


def notes(request: HttpRequest, meeting_id: str) -> HttpResponse:
    """Answers with the notes as they are stored, after saving what was posted."""
    if not (meeting := Meeting.objects.filter(id=meeting_id).first()):
        return json_reply({"problem": "This meeting was deleted."})
    conflict = False
    try:
        if "text" in request.POST:
            own_notes.save(meeting, request.POST.get("text", ""), request.POST.get("version", ""))
    except Conflict:
        conflict = True
    except MeetingError as error:
        return json_reply({"problem": str(error)})
    text = meeting.own_notes
    return json_reply({"text": text, "version": own_notes.version(text), "conflict": conflict})


@require_POST
def allow_use(request: HttpRequest, meeting_id: str) -> HttpResponse:
    with suppress(MeetingError):
        own_notes.allow_use(Meeting(id=meeting_id), "allowed" in request.POST)
    return HttpResponse(status=204)


def _remark(text: str) -> HttpResponse:
    return trigger_client_event(HttpResponse(escape(text)), "meeting-changed")


urlpatterns = [
    path("pause-button/", part, {"name": "pause_button"}, name="meeting-pause-button"),
    path("pause/", set_paused, {"paused": True}, name="meeting-pause"),
    path("resume/", set_paused, {"paused": False}, name="meeting-resume"),
    path("bookmarks/", part, {"name": "bookmarks"}, name="meeting-bookmarks"),
    path("bookmarks/add/", add_bookmark, name="meeting-bookmark-add"),
    path("bookmarks/<int:bookmark_id>/", EditBookmark.as_view(), name="meeting-bookmark"),
    path("own-notes/", notes, name="meeting-own-notes"),
    path("own-notes/switch/", part, {"name": "own_notes_use"}, name="meeting-own-notes-switch"),
    path("own-notes/use/", allow_use, name="meeting-own-notes-use"),
]
