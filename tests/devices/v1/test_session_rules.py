from unittest.mock import Mock

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from common.http.bodies import parse
from common.http.errors import ApiError
from common.presence import Caller
from devices.v1.audio_session import Session
from devices.v1.requests import NewAudioSession, bad_request
from streams.engine.events import Final, Partial, Segment


@pytest.fixture
def told():
    return []


@pytest.fixture
def session(told):
    session = Session(Caller("key", "Pendant"), 60, told.append, began=0)
    session.transcription = Mock(last_window_at=-1)
    session.renew(0)
    return session


def test_only_audio_holds_off_the_idle_timeout(session):
    session.push(bytes(2), now=9)
    session.push(b"", now=18)
    session.check_time(18.9)
    assert session.active
    session.check_time(19)
    assert session.error["code"] == "idle_timeout"


def test_each_finished_window_restarts_the_wait_for_the_result(session):
    session.push(bytes(2), now=0)
    session.end(now=1)
    session.transcription.last_window_at = 25
    session.check_time(54.9)
    assert session.active
    session.check_time(55)
    assert session.error["code"] == "timeout"


def test_a_partial_holds_all_the_text_so_far(session, told):
    session.hear(Segment(0, 0, 1, "One."))
    session.hear(Partial(1, "Two", " three"))
    assert [event["text"] for event in told] == ["One.", "One. Two three"]


def test_a_session_ends_once(session, told):
    session.cancel()
    session.hear(Final("late", (), 1))
    session.fail("timeout", "late")
    assert told == [{"type": "cancelled", "session": session.id, "state": "cancelled"}]


junk = st.none() | st.booleans() | st.text() | st.lists(st.none())
GOOD = {
    "max_seconds": st.integers(1, 120) | st.floats(1, 120),
    "deliver": st.sampled_from(["none", "insert"]),
    "format": st.just("pcm_s16le"),
    "channels": st.sampled_from([1, 1.0]),
    "sample_rate": st.just(16000),
}
good_starts = st.fixed_dictionaries({}, optional=GOOD)
out_of_range = st.floats().filter(lambda n: not (1 <= n <= 120 or n == 16000)) | st.just(10**400)


@given(good_starts)
def test_a_good_start_is_taken(request):
    asked = parse(NewAudioSession, request, bad_request)
    assert asked.max_seconds == request.get("max_seconds", 60)
    assert asked.deliver == request.get("deliver", "none")


@given(good_starts, st.sampled_from(list(GOOD)), junk | out_of_range)
def test_one_wrong_field_is_a_bad_request_that_names_it(request, name, value):
    assume(value not in ("none", "insert", "pcm_s16le"))
    with pytest.raises(ApiError, match=name) as refusal:
        parse(NewAudioSession, {**request, name: value}, bad_request)
    assert (refusal.value.status, refusal.value.code) == (400, "bad_request")


def test_a_trickle_does_not_hold_a_session_for_ever(session):
    for now in range(9, 130, 9):
        session.push(bytes(2), now)
        session.check_time(now)
    assert session.active
    session.check_time(130)
    assert session.error["code"] == "limit_exceeded"
