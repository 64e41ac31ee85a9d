"""The routes behind `hex status` and `hex stop`."""

import os
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import path

import meetings.runtime
import streams.runtime
from common.http.replies import Json, json_reply
from streams.health import health


async def overview(request: HttpRequest) -> HttpResponse:
    """Reads memory only, so that it answers whatever is wrong with the database."""
    speech = streams.runtime.current()
    model, found = speech.engine.held.model, health(speech.engine)
    return json_reply(
        {
            "version": settings.VERSION,
            "pid": os.getpid(),
            "command": "start" if speech.launch.desktop else "service",
            "dashboard": f"http://127.0.0.1:{speech.port}/",
            "model": {"name": model.name, "state": found.state, "problem": found.problem},
            "recording": _recording(),
            "models_folder": str(settings.MODELS_DIR),
        }
    )


async def stop(request: HttpRequest) -> HttpResponse:
    """As Ctrl-C does. Windows has no signal that would let the server finish."""
    # Late, since importing it before Daphne would install another reactor.
    from twisted.internet import error, reactor

    running: Any = reactor
    reply = json_reply({"recording": _recording()})
    with suppress(error.ReactorNotRunning):
        running.stop()
    return reply


def _recording() -> Json | None:
    if not (live := meetings.runtime.current().recording):
        return None
    return {
        "id": live.meeting.id,
        "duration_ms": round(live.recording.seconds * 1000),
        "paused": live.recording.paused,
    }


urlpatterns = [path("overview", overview), path("stop", stop)]
