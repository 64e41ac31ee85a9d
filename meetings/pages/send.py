from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from meetings import queries
from meetings.documents import exports, plain
from meetings.documents.contents import Contents, Selection, why_partial
from meetings.models import Meeting

COPIED = {"notes": plain.notes, "transcript": plain.transcript}
# Even in four bytes each, these fit in a file's name.
MAX_NAME_LENGTH = 55


def export(request: HttpRequest, meeting_id: str, form: str) -> HttpResponse:
    meeting = get_object_or_404(Meeting, id=meeting_id)
    if form not in exports.EXPORTS:
        raise Http404
    content = exports.export(meeting, form, own_notes=_wants_own_notes(request))
    stem = slugify(meeting.title, allow_unicode=True)[:MAX_NAME_LENGTH] or meeting.id
    name = f"{stem}{'-partial' if why_partial(meeting) else ''}.{form}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    charset = "; charset=utf-8" if isinstance(content, str) else ""
    return HttpResponse(content, exports.EXPORTS[form] + charset, headers=headers)


def copy(request: HttpRequest, meeting_id: str, part: str) -> HttpResponse:
    """Text for the clipboard. It is empty if the meeting lacks that part."""
    meeting = get_object_or_404(Meeting, id=meeting_id)
    if part not in COPIED:
        raise Http404
    selection = Selection(own_notes=_wants_own_notes(request))
    contents = Contents.of(meeting, queries.transcript(meeting), selection)
    return HttpResponse(COPIED[part](contents), "text/plain; charset=utf-8")


def _wants_own_notes(request: HttpRequest) -> bool:
    return request.GET.get("own_notes") == "1"
