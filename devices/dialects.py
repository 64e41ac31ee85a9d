"""Each protocol words the same refusals in its own way."""

from django.http import HttpResponse

from streams.api.errors import ApiError
from streams.api.replies import empty_reply, json_reply

# The gate speaks the device API's codes. These are the ones that Hex spells otherwise.
IN_HEX = {
    "permission_denied": ApiError(403, "permission-denied"),
    "method_not_allowed": ApiError(404, "not_found"),
    "not_found": ApiError(404, "not_found"),
    "forbidden": ApiError(403, "forbidden"),
}
# And these come from parts that both protocols share.
IN_V1 = {"invalid-request": "bad_request", "request-timeout": "request_timeout"}


def refusal(path: str, error: ApiError) -> HttpResponse:
    if f"{path}/".startswith("/v1/"):
        code = IN_V1.get(error.code, error.code)
        return json_reply({"error": {"code": code, "message": str(error)}}, error.status)
    if error.status == 401:
        return empty_reply(401)
    return IN_HEX.get(error.code, error).response()
