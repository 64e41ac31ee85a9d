"""Home's recent dictations.

What is spoken there is kept in History, or else in memory for as long as its session lasts.
"""

from collections import deque
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib.auth.signals import user_logged_out
from django.contrib.sessions.backends.db import SessionStore
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_eventstream import send_event

from common.http.asgi import header
from common.pages import live
from common.tasks import spawn
from dictation.models import HistoryEntry
from dictation.settings import HISTORY_DAYS
from streams.pages.microphone import Microphone

MAX_RECENT = 3
MAX_HELD = 100

# By session, newest first. Not in the browser, which writes its storage to the disk.
_held: dict[str | None, deque[HistoryEntry]] = {}


class KeepingMicrophone(Microphone):
    def keep(self, text: str, heard: str) -> None:
        session = parse_cookie(header(self.scope, "Cookie") or "")[settings.SESSION_COOKIE_NAME]
        entry = HistoryEntry(text=text, verbatim=heard, delivered=True)
        spawn(sync_to_async(_keep)(entry, session))


def context(request: HttpRequest) -> dict[str, object]:
    return {
        "held": list(_held.get(request.session.session_key, ())),
        "entries": HistoryEntry.kept()[:MAX_RECENT],
        "days": HISTORY_DAYS.get(),
    }


def recent(request: HttpRequest) -> HttpResponse:
    return render(request, "dictation/recent.html", context(request))


@require_POST
def clear(request: HttpRequest) -> HttpResponse:
    _drop_held(request)
    return redirect("home")


@receiver(user_logged_out)
def _drop_held(request: HttpRequest, **signal: Any) -> None:
    _held.pop(request.session.session_key, None)


def _keep(entry: HistoryEntry, session: str) -> None:
    if not entry.keep():
        _held.setdefault(session, deque(maxlen=MAX_HELD)).appendleft(entry)
        for key in [key for key in [*_held] if key and not SessionStore().exists(key)]:
            _held.pop(key, None)
    send_event(live.CHANNEL, "changed", ["database"])
