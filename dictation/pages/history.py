from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import dateformat, timezone
from django.views.decorators.http import require_POST

from common.pages.lists import back_to_list
from dictation.models import HistoryEntry, withheld
from dictation.settings import HISTORY_DAYS

PAGE_LENGTH = 50


def history(request: HttpRequest) -> HttpResponse:
    if "undo" in request.POST:
        return _undo(request)
    if "withheld" in request.POST:
        return _settle(request)
    query = request.GET.get("q", "").strip()
    pages = Paginator(HistoryEntry.search(query), PAGE_LENGTH)
    context = {
        "query": query,
        "page": pages.get_page(request.GET.get("page")),
        "days": HISTORY_DAYS.get(),
        "withheld": withheld.items(),
        "undoable": [(str(entry.id), _deleted(entry)) for entry in HistoryEntry.restorable()],
    }
    return TemplateResponse(request, "dictation/history.html", context)


@require_POST
def forget(request: HttpRequest, entry_id: int | None = None) -> HttpResponse:
    if entry_id is None:
        HistoryEntry.forget_all()
        withheld.clear()
        messages.success(request, "All dictations are deleted.")
    elif entry := HistoryEntry.objects.filter(id=entry_id).first():
        entry.forget()
    return back_to_list(request, "history")


def _deleted(entry: HistoryEntry) -> str:
    """Without its words, which the owner has just taken off the screen."""
    at = dateformat.format(timezone.localtime(entry.at), "j M, H:i:s")
    return f"Deleted the dictation of {at}{entry.app and f' in {entry.app}'}."


def _settle(request: HttpRequest) -> HttpResponse:
    """Keeps a withheld dictation, or discards it."""
    key = request.POST["withheld"]
    if "keep" not in request.POST:
        withheld.discard(key)
    elif not HISTORY_DAYS.get():
        messages.error(request, "History is off. Turn it on, or run hex dictate again.")
    elif entry := withheld.get(key):
        entry.save()
        withheld.discard(key)
    else:
        messages.warning(request, "That dictation is no longer waiting.")
    return back_to_list(request, "history")


def _undo(request: HttpRequest) -> HttpResponse:
    if HistoryEntry.restore(request.POST["undo"]):
        messages.success(request, "The dictation is back.")
    else:
        messages.error(request, "It is too late to undo that. The dictation is gone.")
    return back_to_list(request, "history")
