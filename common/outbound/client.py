"""One request to a service."""

import asyncio
import json
import re
import ssl
import time
from typing import Any

import httpx
from django.utils.http import parse_http_date_safe

from common.fingerprints import WrongCertificate, pinned_context
from common.outbound.endpoint import Endpoint, ServiceError, TransientError
from common.outbound.proxies import correct_socks_scheme

CONNECT_SECONDS = 10
LARGEST_REPLY = 1024 * 1024
HINTS = {401: "Check the key.", 403: "Check the key.", 404: "Check the address and the model."}


async def request(access: Endpoint, method: str, url: str, seconds: float, **content: Any) -> Any:
    """`url` must be at the host of `access`, since it gets that one's key.

    No message quotes the service, whose errors may repeat the key or the text.
    """
    # On a thread, since loading the trusted certificates would hold up the event loop.
    client = await asyncio.to_thread(_client, access)
    try:
        async with (
            client,
            asyncio.timeout(seconds),
            client.stream(method, url, **content) as reply,
        ):
            if not reply.is_success:
                raise _failure(access, reply)
            body = bytearray()
            async for piece in reply.aiter_bytes():
                body += piece
                if len(body) > LARGEST_REPLY:
                    raise ServiceError(f"{access.host} sent too long an answer.")
            return json.loads(body)
    except (TimeoutError, httpx.TimeoutException):
        raise TransientError(f"{access.host} did not answer in time.") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _unreachable(access, error) from None
    except (ValueError, RecursionError):
        raise ServiceError(f"{access.host} did not answer with JSON.") from None


def _client(access: Endpoint) -> httpx.AsyncClient:
    correct_socks_scheme()
    pinned = pinned_context(access.fingerprint) if access.fingerprint else None
    try:
        return httpx.AsyncClient(
            headers={"Authorization": f"Bearer {access.key}"} if access.key else {},
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            # A proxy would take a local request off this computer, or out of the local network.
            trust_env=not (access.on_this_computer or pinned),
            verify=pinned or access.url.lower().startswith("https"),
        )
    except (ImportError, ValueError, OSError, httpx.InvalidURL):
        raise ServiceError("The environment's proxy or certificates can't be used.") from None


def _unreachable(access: Endpoint, error: BaseException) -> ServiceError:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if not cause:
        return TransientError(f"{access.host} could not be reached.")
    problem = f"The certificate at {access.host} is not trusted, so nothing was sent."
    if isinstance(cause, WrongCertificate):
        problem = (
            f"The certificate at {access.host} has another fingerprint, so nothing was sent. "
            "If it was replaced, get the new fingerprint from `hex network status` on that "
            "computer, and run `hex settings set remote.fingerprint FINGERPRINT` on this one."
        )
    return ServiceError(problem, "unavailable")


def _failure(access: Endpoint, reply: httpx.Response) -> ServiceError:
    status = reply.status_code
    problem = f"{access.host} answered {status}. {HINTS.get(status, '')}".strip()
    error = ServiceError(problem)
    if status in (408, 429) or status >= 500:
        error = TransientError(problem, _seconds_in(reply.headers.get("Retry-After", "").strip()))
    error.status = status
    return error


def _seconds_in(retry_after: str) -> float:
    """The header is a number of seconds or a date."""
    if date := parse_http_date_safe(retry_after):
        return max(date - time.time(), 0)
    return float(retry_after) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", retry_after) else 0
