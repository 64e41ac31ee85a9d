"""How large and how slow a request's body may be, and how to read one."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.http import HttpRequest
from pydantic import BaseModel, ValidationError

from common.http.asgi import Message, Receive, Scope, header
from common.http.errors import ApiError

STALL_SECONDS = 15
Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Body:
    most_bytes: int
    too_large: str
    """The error code."""

    seconds: float = 5
    chunks_allowed: bool = False
    required: bool = False

    def guard(self, scope: Scope, receive: Receive) -> Receive:
        """Refuses from the headers where it can; else the returned `receive` raises."""
        length = header(scope, "Content-Length")
        chunked = header(scope, "Transfer-Encoding") is not None
        if not self.chunks_allowed and (chunked or (self.required and length is None)):
            raise ApiError(411, "length-required")
        self._check(int(length or 0))
        deadline: float | None = asyncio.get_running_loop().time() + self.seconds
        received = 0

        async def guarded() -> Message:
            nonlocal deadline, received
            try:
                stalled_at = asyncio.get_running_loop().time() + STALL_SECONDS
                async with asyncio.timeout_at(deadline and min(deadline, stalled_at)):
                    message = await receive()
            except TimeoutError:
                reason = f"The body must arrive within {self.seconds:g} s, and without stalling."
                raise ApiError(408, "request-timeout", reason) from None
            received += len(message.get("body", b""))
            self._check(received)
            if not message.get("more_body"):
                deadline = None
            return message

        return guarded

    def _check(self, size: int) -> None:
        if size > self.most_bytes:
            raise ApiError(413, self.too_large, f"The limit is {self.most_bytes} bytes.")


def not_stored(error: OSError) -> ApiError:
    return ApiError(
        507, "insufficient-storage", f"The upload could not be stored: {error.strerror}."
    )


def require_type(request: HttpRequest, content_type: str) -> None:
    if request.content_type != content_type:
        raise ApiError(415, "unsupported-content-type", f"Send {content_type}.")


def parse_object(text: bytes | str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def invalid_request(message: str) -> ApiError:
    return ApiError(400, "invalid-request", message)


def json_object(
    body: bytes | str, error: Callable[[str], ApiError] = invalid_request
) -> dict[str, Any]:
    if (fields := parse_object(body)) is None:
        raise error("The body must be a JSON object.")
    return fields


def parse(
    model: type[Model],
    body: bytes | str | dict[str, Any],
    error: Callable[[str], ApiError] = invalid_request,
    *,
    strict: bool = True,
) -> Model:
    """If strict, "1" and true are not numbers. The message never quotes what was sent."""
    fields = body if isinstance(body, dict) else json_object(body, error)
    try:
        return model.model_validate(fields, strict=strict)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise error(f"{(first['loc'] or ['The body'])[0]}: {first['msg']}.") from None
