from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from devices import runtime
from devices.models import HistoryEntry
from devices.settings import HISTORY_DAYS, HOTKEY
from streams.api import choices

PAGE_LENGTH = 50


async def listening(request: HttpRequest) -> TemplateResponse:
    access = runtime.current()
    context = {
        "lines": access.display.live(),
        "trouble": access.display.trouble(),
        "remote": choices.upload_target(access.speech.engine),
    }
    return TemplateResponse(request, "devices/listening.html", context)


async def readiness(request: HttpRequest) -> TemplateResponse:
    access = runtime.current()
    context = {
        "problems": await access.problems(),
        "desktop": access.speech.launch.desktop,
        "hotkey": HOTKEY.live.replace("_", " "),
    }
    return TemplateResponse(request, "devices/readiness.html", context)


def history(request: HttpRequest) -> TemplateResponse:
    page = Paginator(HistoryEntry.kept(), PAGE_LENGTH).get_page(request.GET.get("page"))
    return TemplateResponse(
        request, "devices/history.html", {"page": page, "days": HISTORY_DAYS.get()}
    )


@require_POST
def forget(request: HttpRequest, entry_id: int | None = None) -> HttpResponse:
    entries = HistoryEntry.objects.all()
    (entries if entry_id is None else entries.filter(id=entry_id)).delete()
    return redirect("history")
