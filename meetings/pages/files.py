"""The queue of files, which Home and the Meetings page both show."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from common.http.errors import ApiError
from common.http.replies import json_reply
from meetings import queries, retention, runtime, storage
from meetings.documents.contents import Contents, Selection
from meetings.errors import MeetingError
from meetings.models import Kind, Meeting, Status, Upload
from meetings.pages.forms import SpeakerOptions
from meetings.settings import AUTOMATIC_NOTES, RETENTION
from meetings.work import finishing, uploads
from streams.engine.models.catalog import ModelError
from streams.engine.slot import State
from streams.settings import readable_languages
from streams.transcript import track_number

MAX_RESULTS = 20
PREVIEW_ENTRIES, PREVIEW_CHARACTERS = 30, 280
DONE, FAILED = "Done", "Failed"


@dataclass(frozen=True)
class Row:
    upload: Upload
    stage: str
    percent: int | None = None
    preview: str = ""
    problem: str = ""


def context(*, results: bool) -> dict[str, object]:
    """Without `results`, a file leaves the queue when it is done."""
    every = Upload.objects.select_related("meeting")
    done = every.filter(meeting__status=Status.COMPLETE)
    shown = [*done.reverse()[: MAX_RESULTS if results else 0], *every.exclude(id__in=done)]
    # One that finishes between the two queries is left out until the next look.
    rows = [_row(each) for each in sorted(shown, key=lambda each: each.id)]
    finished = [row for row in reversed(rows) if row.stage == DONE]
    return {
        "results": results,
        "rows": [*(row for row in rows if row.stage != DONE), *finished],
        "any_done": bool(finished),
        "more_done": max(done.count() - MAX_RESULTS, 0),
        "kept_for": retention.period(RETENTION.get()),
        # The template calls these, so that a refresh of the queue spends nothing on them.
        "languages": readable_languages,
        "notes_host": _notes_host,
    }


def _notes_host() -> str:
    notes = AUTOMATIC_NOTES.stored().for_page()
    return "" if notes.refusal() else notes.recipient


def queue(request: HttpRequest) -> HttpResponse:
    files = context(results="results" in request.GET)
    return render(request, "meetings/file_rows.html", {"files": files})


@require_POST
def receive(request: ASGIRequest) -> HttpResponse:
    """Not async: a thread runs to its end even if the browser leaves."""
    try:
        track = track_number(request.GET.get("track"))
        count = SpeakerOptions.read(request.GET)["count"]
        language = request.GET.get("language", "")
        language = language and runtime.current().speech.engine.checked_language(language)
        with _body(request) as body:
            upload = uploads.receive(body, request.GET.get("name", ""), track, count, language)
    except (MeetingError, ModelError, ApiError, OSError) as error:
        return json_reply({"message": getattr(error, "strerror", None) or str(error)}, 400)
    return json_reply({"cancel": reverse("file-cancel", args=[upload.id])}, 202)


def words(request: HttpRequest, upload_id: int) -> HttpResponse:
    """For the clipboard: no title or times, and names only where several people speak."""
    meeting = get_object_or_404(Meeting, upload=upload_id)
    paragraphs = [*Contents.of(meeting, queries.transcript(meeting), Selection()).paragraphs()]
    several = len({each.speaker for each in paragraphs}) > 1
    texts = (f"{p.speaker}: {p.text}" if several and p.speaker else p.text for p in paragraphs)
    return HttpResponse("\n\n".join(texts), "text/plain; charset=utf-8")


@require_POST
def clear(request: HttpRequest) -> HttpResponse:
    uploads.clear_finished()
    return _changed()


@require_POST
def button(request: HttpRequest, upload_id: int, act: Callable[[Upload], None]) -> HttpResponse:
    # A second press, or another tab, finds it gone.
    if upload := Upload.objects.filter(id=upload_id).first():
        act(upload)
    return _changed()


def delete(upload: Upload) -> None:
    if upload.meeting:
        storage.delete(upload.meeting)


def _body(request: ASGIRequest) -> IO[bytes]:
    """A handle of our own, since Django closes its own as soon as the browser leaves."""
    descriptor = os.dup(request._stream.fileno())
    request._stream.flush()
    return os.fdopen(descriptor, "rb")


def _changed() -> HttpResponse:
    return HttpResponse(status=204, headers={"HX-Trigger": "database-changed"})


def _row(upload: Upload) -> Row:
    meeting = upload.meeting
    if meeting and meeting.status == Status.COMPLETE:
        again = meeting.job(Kind.RETRANSCRIBE)
        if again and again.pending:
            return Row(upload, again.stage or "Waiting", again.percent)
        return Row(upload, DONE, preview=_preview(meeting), problem=again.problem if again else "")
    if meeting and meeting.status == Status.FAILED:
        return Row(upload, FAILED, problem="".join(meeting.warnings[-1:]))
    job = meeting.job(Kind.FINISH) if meeting else upload.jobs.first()
    if job and job.problem:
        return Row(upload, FAILED, problem=job.problem)
    if not (job and job.running and job.stage):
        return Row(upload, "Waiting")
    has_model = runtime.current().speech.engine.held.state is State.READY
    if job.stage == finishing.TRANSCRIBING and not has_model:
        return Row(upload, "Waiting for the model")
    return Row(upload, job.stage, job.percent)


def _preview(meeting: Meeting) -> str:
    texts = meeting.entries.values_list("text", flat=True)[: PREVIEW_ENTRIES + 1]
    whole = " ".join(texts)
    cut = len(texts) > PREVIEW_ENTRIES or len(whole) > PREVIEW_CHARACTERS
    return f"{whole[:PREVIEW_CHARACTERS].rstrip()}…" if cut else whole
