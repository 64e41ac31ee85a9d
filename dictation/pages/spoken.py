"""Keeps what is spoken on Home: in History, or else in memory for as long as its session lasts."""

from collections import deque
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib.auth.signals import user_logged_out
from django.contrib.sessions.backends.db import SessionStore
from django.dispatch import receiver
from django.http import HttpRequest, parse_cookie
from django_eventstream import send_event

from common.http.asgi import header
from common.pages import live
from common.tasks import spawn
from dictation.models import HistoryEntry
from streams.pages.microphone import Microphone

MAX_HELD = 100

# By session, newest first. Not in the browser, which writes its storage to the disk.
_held: dict[str | None, deque[HistoryEntry]] = {}


class KeepingMicrophone(Microphone):
    def keep(self, text: str, heard: str) -> None:
        session = parse_cookie(header(self.scope, "Cookie") or "")[settings.SESSION_COOKIE_NAME]
        entry = HistoryEntry(text=text, verbatim=heard, delivered=True)
        spawn(sync_to_async(_keep)(entry, session))


def held(request: HttpRequest) -> list[HistoryEntry]:
    return list(_held.get(request.session.session_key, ()))


@receiver(user_logged_out)
def clear(request: HttpRequest, **signal: Any) -> None:
    _held.pop(request.session.session_key, None)


def _keep(entry: HistoryEntry, session: str) -> None:
    if not entry.keep():
        _held.setdefault(session, deque(maxlen=MAX_HELD)).appendleft(entry)
        for key in [key for key in [*_held] if key and not SessionStore().exists(key)]:
            _held.pop(key, None)
    send_event(live.CHANNEL, "changed", ["database"])
