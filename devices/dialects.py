"""Each protocol words the same refusals in its own way."""

from django.http import HttpResponse

from common.http.errors import ApiError
from common.http.replies import Json, empty_reply, json_reply
from common.outbound.endpoint import FORBIDDEN_CODES

# The gate speaks the device API's codes. These are the ones that Hex spells otherwise.
IN_HEX = {
    "permission_denied": ApiError(403, "permission-denied"),
    "method_not_allowed": ApiError(404, "not_found"),
    "not_found": ApiError(404, "not_found"),
    "rate_limited": ApiError(429, "too-many-uploads"),
    "forbidden": ApiError(403, "forbidden"),
}
# And these come from parts that both protocols share.
IN_V1 = {"invalid-request": "bad_request", "request-timeout": "request_timeout"}
OPENAI_PATHS = ("/v1/audio/", "/v1/models", "/v1/realtime")
OPENAI_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


def in_openai(error: ApiError) -> tuple[int, Json]:
    status, code = error.status, IN_V1.get(error.code, error.code).replace("-", "_")
    if (reason := error.details.get("reason")) in FORBIDDEN_CODES:
        # OpenAI's clients would try a 503 again.
        status, code = 403, reason
    kind = OPENAI_TYPES.get(status, "server_error" if status >= 500 else "invalid_request_error")
    param = error.details.get("param")
    return status, {"message": str(error), "type": kind, "param": param, "code": code}


def refusal(path: str, error: ApiError) -> HttpResponse:
    if path.startswith(OPENAI_PATHS):
        status, described = in_openai(error)
        return json_reply({"error": described}, status)
    if f"{path}/".startswith("/v1/"):
        code = IN_V1.get(error.code, error.code)
        return json_reply({"error": {"code": code, "message": str(error)}}, error.status)
    if error.status == 401:
        return empty_reply(401)
    return IN_HEX.get(error.code, error).response()
