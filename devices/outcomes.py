"""The activity log's codes, in words for the owner."""

WORDS = {
    "token_replaced": "Replaced by a new token",
    "permission_removed": "Closed: it lost the permission",
    "closed": "Connection closed",
    "disconnected": "Disconnected by you",
    "started": "Session started",
    "completed": "Session completed",
    "cancelled": "Session cancelled",
    "address_not_allowed": "Its address is not allowed",
    "bad_frame": "Audio that can't be read",
    "bad_request": "A request that can't be read",
    "busy": "Too many sessions at once",
    "consent_required": "The remote engine needs your consent",
    "forbidden": "Its web page or host name is not allowed",
    "hex_quitting": "Hexsite quit",
    "idle_timeout": "It stopped sending audio",
    "input_audio_buffer_commit_empty": "No audio was sent",
    "input_audio_buffer_full": "Too much audio was waiting",
    "invalid_json": "A request that can't be read",
    "lease_expired": "It stopped sending audio",
    "limit_exceeded": "Longer than it had announced",
    "local_only": "Blocked by the “never go online” lock",
    "method_not_allowed": "The route does not take that method",
    "model_changed": "The model or language was changed",
    "no_audio": "No audio was sent",
    "no_result": "No text was recognized",
    "no_session": "No session was running",
    "no_target": "No window to type into",
    "not_found": "No such route or session",
    "payload_too_large": "The request was too large",
    "permission_denied": "It lacks the permission",
    "rate_limited": "Too much, too fast",
    "request_timeout": "The request came too slowly",
    "session_expired": "Idle for too long",
    "timeout": "No text came in time",
    "unauthorized": "Wrong token or pairing code",
    "unavailable": "No model or microphone was ready",
    "upgrade_required": "The route takes only WebSockets",
}


def in_words(code: str, refused: bool) -> str:
    """The protocols differ in their use of `-` and `_`. Most other codes are words already."""
    code = code.replace("-", "_")
    words = WORDS.get(code) or code.replace("_", " ").capitalize()
    return f"Refused: {words[:1].lower()}{words[1:]}" if refused else words
