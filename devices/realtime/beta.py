"""The protocol's beta, which has the same settings in a flat `transcription_session`."""

from typing import Any

from common.http.asgi import Scope, header
from common.http.errors import ApiError
from common.http.replies import Json
from devices.realtime.config import Config
from devices.realtime.formats import Encoding

FORMATS = {"pcm16": Encoding.PCM, "g711_ulaw": Encoding.MU_LAW, "g711_alaw": Encoding.A_LAW}
NAMES = {"input_audio_transcription": "transcription", "turn_detection": "turn_detection"}


def is_asked_for(scope: Scope) -> bool:
    in_header = "realtime=v1" in (header(scope, "OpenAI-Beta") or "")
    return in_header or "openai-beta.realtime-v1" in scope["subprotocols"]


def as_current(session: Any) -> Any:
    if not isinstance(session, dict):
        return session
    changes = {new: session[old] for old, new in NAMES.items() if old in session}
    if (name := session.get("input_audio_format")) is not None:
        if not isinstance(name, str) or name not in FORMATS:
            param = "session.input_audio_format"
            message = f"{param} must be one of {', '.join(FORMATS)}."
            raise ApiError(400, "invalid_value", message, param=param)
        changes["format"] = {"type": FORMATS[name]}
    include = {"include": session["include"]} if "include" in session else {}
    return {"audio": {"input": changes}, **include}


def described(config: Config, session_id: str) -> Json:
    current = config.described(session_id)
    settings, encoding = current["audio"]["input"], config.audio.input.format.type
    return {
        "id": session_id,
        "object": current["object"],
        "input_audio_format": next(name for name in FORMATS if FORMATS[name] is encoding),
        **{old: settings[new] for old, new in NAMES.items()},
        # The beta's type requires one, and a socket is given none.
        "client_secret": {"value": "", "expires_at": 0},
    }
