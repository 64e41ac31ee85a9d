"""What dictation adds to Home."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from dictation.models import HistoryEntry
from dictation.pages import spoken
from dictation.settings import HISTORY_DAYS
from streams.pages.panels import Panel, Place

MAX_RECENT = 3


class RecentPanel(Panel):
    def render(self, request: HttpRequest) -> str:
        held, context = spoken.held(request), self.context()
        return render_to_string(self.template, {**context, "held": held}, request)


def recent(request: HttpRequest) -> HttpResponse:
    return HttpResponse(PANELS[0].render(request))


@require_POST
def clear(request: HttpRequest) -> HttpResponse:
    spoken.clear(request)
    return redirect("home")


def _recent() -> dict[str, object]:
    return {"entries": HistoryEntry.kept()[:MAX_RECENT], "days": HISTORY_DAYS.get()}


PANELS = (RecentPanel(Place.RECENT, "dictation/recent.html", _recent),)
