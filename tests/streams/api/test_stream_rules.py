from unittest.mock import Mock

import pytest

from common.http.errors import ApiError
from common.presence import Caller
from streams.api.stream_session import Stream
from streams.engine.events import Final
from streams.sessions.session import LEASE_EXPIRED, MAX_BACKLOG


@pytest.fixture
def stream():
    stream = Stream(Caller("key", "Owner"), "s16le", "parakeet_v3", "auto", True, lease_ends=10)
    stream.transcription = Mock(backlog=0, last_window_at=-1)
    return stream


def test_audio_and_heartbeats_renew_the_lease(stream):
    stream.push(b"\0\0", now=9)
    stream.heartbeat(now=18)
    stream.check_time(now=27.9)
    assert stream.ending is None
    stream.check_time(now=28)
    assert stream.ending == LEASE_EXPIRED


def test_the_lease_stops_while_finishing(stream):
    stream.finish(now=1)
    stream.heartbeat(now=500)
    stream.check_time(now=1000)
    assert stream.ending is None


def test_a_full_backlog_takes_nothing_but_keeps_the_lease(stream):
    stream.transcription.backlog = MAX_BACKLOG - 1
    with pytest.raises(ApiError) as refusal:
        stream.push(bytes(4), now=5)
    assert refusal.value.status == 429
    stream.transcription.push.assert_not_called()
    assert stream.lease_ends == 15


def test_the_first_ending_stands(stream):
    stream.hear(Final("done", (), 5))
    stream.cancel()
    assert stream.result().text == "done"
