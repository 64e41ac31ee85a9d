from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse

from common.http.replies import json_reply
from devices import runtime
from devices.models import MAX_DEVICES
from devices.network import limits
from devices.routes import V1_JSON
from devices.settings import ALLOW_TYPING, MAX_SESSIONS
from devices.v1 import audio_session as session
from devices.v1 import requests
from devices.v1.microphone import LONGEST_WAIT
from devices.v1.sessions import most_for_a_token
from streams.engine.models.catalog import REMOTE
from streams.styles.style import Style

EVENTS = ("ready", "state", "partial", "final", "cancelled", "error", "pong")


async def capabilities(request: ASGIRequest) -> HttpResponse:
    access, remote = runtime.current(), request.scope["address"] is not None
    direct = request.scope["caller"].via is None
    quotas = {
        "max_connections": limits.MAX_CONNECTIONS,
        "max_starts_per_minute": limits.STARTS_A_MINUTE,
        "max_bytes_per_minute": limits.BYTES_A_MINUTE,
    }
    model, problem = access.speech.engine.held.model, access.sessions.unavailable()
    standby = access.speech.standby.states()
    sizes = {"max_seconds": requests.MAX_SECONDS, "max_frame_bytes": session.MAX_FRAME_BYTES}
    return json_reply(
        {
            "api_version": 1,
            "microphone_control": direct
            and not remote
            and await access.speech.microphone.problem() is None,
            "audio_submit": problem is None,
            "desktop_insert": direct and ALLOW_TYPING.live,
            "uploads_audio": model == REMOTE,
            "engine": {"id": model.public_name, "title": model.title},
            "language": access.speech.engine.language,
            "languages": sorted({*model.languages, *(c for m in standby for c in m.languages)}),
            "owner_languages": access.speech.engine.spoken,
            "styles": [*Style],
            "events": EVENTS,
            "limits": {
                **sizes,
                **(quotas if remote else {}),
                "max_sessions": MAX_SESSIONS.live,
                "max_concurrent_sessions": most_for_a_token(),
                "max_wait_seconds": LONGEST_WAIT,
                "max_json_bytes": V1_JSON.most_bytes,
                "max_devices": MAX_DEVICES,
                "idle_timeout_seconds": session.IDLE_SECONDS,
                "result_timeout_seconds": session.RESULT_SECONDS,
            },
            "audio": {
                "available": problem is None,
                "endpoint": "/v1/audio",
                **requests.AUDIO_FORMAT,
                **sizes,
                **({"unavailable_reason": problem.message} if problem else {}),
            },
        }
    )
