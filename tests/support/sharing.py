"""Servers that many tests share, each of which finds them as they were."""

from contextlib import ExitStack, contextmanager
from functools import cache

import pytest

from tests.support.hex import Hex, assert_clean_log
from tests.support.scripted import ScriptedHex

# Nothing runs out because the machine is busy.
LONG_LIMITS = {
    "devices.v1.audio_session.IDLE_SECONDS": 3600,
    "devices.v1.audio_session.RESULT_SECONDS": 3600,
    "streams.sessions.session.LEASE_SECONDS": 3600,
}
# One test waits for a keep-alive.
QUICK_KEEP_ALIVE = {"common.http.replies.KEEP_ALIVE_SECONDS": 0.1}
EMPTIED = [
    "streams_term",
    "devices_historyentry",
    "devices_activity",
    "meetings_job",
    "meetings_upload",
]


def _standing(folder, limits, *arguments, command):
    with ScriptedHex(folder, limits) as server:
        server.start(*arguments, command=command)
        # Only the server needs them, and without them a command can run in pytest's own process.
        server.environment["HEX_LIMITS"] = "{}"
        yield server
    assert_clean_log(server)


@pytest.fixture(scope="session")
def standing_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    yield from _standing(folder, LONG_LIMITS | QUICK_KEEP_ALIVE, command="service")


@pytest.fixture(scope="session")
def standing_app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    yield from _standing(folder, LONG_LIMITS, "--no-browser", command="start")


@pytest.fixture
def server(standing_server):
    """`hex service`, for the tests that neither stop it nor change its limits."""
    with borrowed(standing_server) as server:
        yield server


@pytest.fixture
def app(standing_app):
    """The same for `hex start`."""
    with borrowed(standing_app) as app:
        yield app


@pytest.fixture(scope="session")
def with_real_model(tmp_path_factory, prepared):
    """The one server that holds a model, started when it is first asked for."""
    with ExitStack() as servers:

        @cache
        def server(model):
            hex = servers.enter_context(Hex(tmp_path_factory.mktemp(model)))
            hex("models", "use", prepared(model))
            return hex.start()

        yield server


@pytest.fixture(scope="module")
def parakeet(with_real_model):
    """Put back after each file, since the files' order differs from run to run."""
    with borrowed(with_real_model("parakeet_v3")) as server:
        yield server


@pytest.fixture(scope="module")
def whisper(with_real_model):
    with borrowed(with_real_model("whisper_base")) as server:
        yield server


@contextmanager
def borrowed(server):
    """Afterwards ends what is live, and takes back what the test stored or changed."""
    settings = server.query("SELECT * FROM streams_storedsetting")
    [(newest,)] = server.query("SELECT coalesce(max(id), 0) FROM devices_device")
    try:
        yield server
    finally:
        if isinstance(server, ScriptedHex):
            server.script()
        clear_meetings(server)
        if server.query("SELECT 1 FROM auth_user WHERE password LIKE 'argon2%'"):
            server("password", "--remove")
        server.query("DELETE FROM devices_device WHERE id > ?", newest)
        _end_what_is_live(server)
        _restore_settings(server, settings)
        server.wait_until_ready()
        for table in EMPTIED:
            server.query(f"DELETE FROM {table}")
    try:
        assert_clean_log(server)
    finally:
        # One test's traceback would otherwise fail all that follow.
        server.log.write_text("")


def clear_meetings(server):
    for (meeting,) in server.query("SELECT id FROM meetings_meeting"):
        server("meetings", "delete", meeting)
    server.query("DELETE FROM meetings_news")


def _end_what_is_live(server):
    """Another language ends streams and sessions. The network's switch ends links and pairing."""
    server.store("language", "fr" if server.control("status").json["language"] == "de" else "de")
    server.store("network.enabled", False)
    server.control("status")


def _restore_settings(server, rows):
    """A setting that has not changed is never absent, which for the model would mean a reload."""
    keys = [key for key, *_ in rows]
    marks = ",".join("?" * len(keys))
    server.query(f"DELETE FROM streams_storedsetting WHERE key NOT IN ({marks})", *keys)
    for row in rows:
        server.query("REPLACE INTO streams_storedsetting VALUES (?, ?, ?)", *row)
