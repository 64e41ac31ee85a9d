"""A realtime socket is a session: it has a place, shows in the log, and can be ended."""

import pytest

from tests.support.hex import Refused, eventually
from tests.support.realtime_client import COMPLETED, FAILED, RealtimeClient, of_kind
from tests.support.scripted import TEXT
from tests.support.speech import join, say, silence

SECRETS = "/v1/realtime/client_secrets"


def turn():
    return join(say(), silence(1))


def test_revoking_ends_the_socket_and_the_secrets_made_with_the_token(server):
    token = server.add_device("audio", "Lost")
    secret = server.post(SECRETS, {}, token=token).json["value"]
    with RealtimeClient(server, secret) as client:
        server("devices", "revoke", "Lost")
        while event := client.event():
            assert event["type"] == "error"
    with pytest.raises(Refused, match="401"):
        RealtimeClient(server, secret)


def test_the_log_has_one_session_for_many_turns(server):
    with RealtimeClient(server, server.add_device("audio", "Voice app")) as client:
        client.append(join(turn(), turn())).until(COMPLETED, 2)
    query = "SELECT route, outcome FROM devices_activity WHERE who = 'Voice app'"
    expected = [("/v1/realtime", end) for end in ("closed", "completed", "connected", "started")]
    eventually(lambda: sorted(server.query(query)) == expected)


def test_a_turn_outlives_a_change_of_language_or_model(server):
    server.script(stall=True)
    with RealtimeClient(server) as client:
        client.append(turn()).until("input_audio_buffer.committed")
        server.set(language="de")
        server.script()
        assert client.until(COMPLETED)[-1]["transcript"] == TEXT


def test_limits_and_the_end_of_the_server_lose_no_turn_in_silence(scripted):
    server = scripted(
        {"streams.engine.live_turns.transcriber.MAX_UNANSWERED_SECONDS": 6}, HEX_CLOCK=1
    ).start()
    secret = server.post(SECRETS, {"expires_after": {"seconds": 60}}).json["value"]
    server.script(stall=True)
    with RealtimeClient(server, secret) as client:
        server.script(stall=True, clock=61)
        with pytest.raises(Refused, match="401"):
            RealtimeClient(server, secret)
        events = client.append(turn()).append(turn(), size=10**6).until("error")
        assert events[-1]["error"]["code"] == "input_audio_buffer_full"
        server.stop()
        [failed] = of_kind(client.until("error"), FAILED)
    assert failed["item_id"] == of_kind(events, "committed")[0]["item_id"]
