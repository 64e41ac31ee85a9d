"""Tries a request again where its fault may pass. Whoever sends the request asks for this."""

import math
from collections.abc import Awaitable, Callable
from typing import cast

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from common.outbound.endpoint import LONGEST_PAUSE_SECONDS, TransientError

PAUSES_SECONDS = (0.5, 1.5, 4.0)
# How often work that can wait heeds a `Retry-After` beyond those pauses, and the longest it heeds.
MAX_WAITS, MAX_WAIT_SECONDS = 5, 3600


def retrying(
    waits: int = 0, tell: Callable[[TransientError], Awaitable[None]] | None = None
) -> AsyncRetrying:
    """For one request. After each of its `waits`, the pauses begin anew. `tell` hears why."""
    pauses = list(PAUSES_SECONDS)

    def pause(state: RetryCallState) -> float:
        nonlocal pauses, waits
        asked = _fault(state).retry_after
        if pauses and asked <= LONGEST_PAUSE_SECONDS:
            return max(pauses.pop(0), asked)
        pauses, waits = list(PAUSES_SECONDS), waits - 1
        return asked if asked and waits >= 0 else math.inf

    async def before_sleep(state: RetryCallState) -> None:
        if tell and _fault(state).retry_after:
            await tell(_fault(state))

    return AsyncRetrying(
        retry=retry_if_exception_type(TransientError),
        wait=pause,
        stop=lambda state: state.upcoming_sleep > MAX_WAIT_SECONDS,
        before_sleep=before_sleep,
        reraise=True,
    )


def _fault(state: RetryCallState) -> TransientError:
    return cast(TransientError, state.outcome and state.outcome.exception())
