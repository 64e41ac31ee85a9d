import asyncio
import time
from unittest.mock import AsyncMock

import httpx
import pytest
from django.utils.http import http_date

from common.outbound import client
from common.outbound.endpoint import ServiceError, TransientError
from common.outbound.retries import retrying
from common.outbound.services import Access
from streams.settings import REMOTE_SERVICE


@pytest.mark.parametrize("header", [lambda: "600", lambda: http_date(time.time() + 600)])
def test_a_long_wait_is_left_to_the_caller(monkeypatch, header):
    requests = []

    def answer(request):
        requests.append(request)
        return httpx.Response(429, headers={"Retry-After": header()})

    mocked = httpx.AsyncClient(transport=httpx.MockTransport(answer))
    monkeypatch.setattr(client, "_client", lambda access: mocked)
    access = Access(REMOTE_SERVICE, "http://127.0.0.1/v1", "", "", "127.0.0.1", False)
    with pytest.raises(ServiceError, match="asks for a wait") as refusal:
        asyncio.run(retrying()(access.post, "audio/transcriptions", 60))
    assert (len(requests), refusal.value.retry_after) == (1, pytest.approx(600, abs=60))


@pytest.mark.parametrize(
    ("asked", "waits", "slept"),
    [
        ([0] * 4, 5, [0.5, 1.5, 4]),
        ([2] * 4, 0, [2, 2, 4]),
        ([2] * 8, 1, [2, 2, 4, 2, 2, 2, 4]),
        ([0, 0, 60, 0, 0, 0, 0], 5, [0.5, 1.5, 60, 0.5, 1.5, 4]),
        ([60] * 3, 2, [60, 60]),
        ([3601], 5, []),
    ],
)
def test_the_pauses_begin_anew_after_each_wait(monkeypatch, asked, waits, slept):
    monkeypatch.setattr(asyncio, "sleep", sleep := AsyncMock())
    send = AsyncMock(side_effect=[TransientError("It is busy.", seconds) for seconds in asked])
    with pytest.raises(TransientError):
        asyncio.run(retrying(waits)(send))
    assert [call.args[0] for call in sleep.await_args_list] == slept
