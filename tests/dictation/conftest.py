"""One screen, one sound server and one real `hex start` for all of this package."""

import tempfile

import pytest

from tests.support.desktop import Screen, Sound
from tests.support.hex import Hex, assert_clean_log, eventually

CHANGED = "dictation.hotkey", "dictation.pre_roll", "dictation.history_days", "microphone"
CHANGED += "dictation.second_hotkey", "dictation.second_language", "languages"


@pytest.fixture(scope="package")
def sound():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, Sound(folder) as sound:
        yield sound.start()


@pytest.fixture(scope="package")
def shared_screen():
    with tempfile.TemporaryDirectory() as folder, Screen(folder) as screen:
        yield screen.start()


@pytest.fixture
def screen(shared_screen):
    """A test's windows go with it, since each would take in every later change of layout."""
    with shared_screen.temporarily():
        yield shared_screen


@pytest.fixture(scope="package")
def shared_app(tmp_path_factory, prepared, sound, shared_screen):
    environment = {**shared_screen.environment, "PULSE_SERVER": sound.environment["PULSE_SERVER"]}
    with Hex(tmp_path_factory.mktemp("dictation"), **environment) as hex:
        yield hex.start("--no-browser", "--model", prepared("parakeet_v3"), command="start")
    assert_clean_log(hex)


@pytest.fixture
def app(shared_app, sound):
    """As if it had just started, whatever an earlier test did or left half done."""
    assert shared_app.control("dictate", action="cancel").status == 200
    if "\tmic\t" not in sound.run("pactl", "list", "short", "sources"):
        sound.plug_in()
    shared_app.query("DELETE FROM devices_historyentry")
    shared_app.query(f"DELETE FROM streams_storedsetting WHERE key IN {CHANGED}")
    # This also waits for the hotkey, whose thread answers only after it has set the key.
    eventually(lambda: shared_app.control("problems").json == [])
    eventually(lambda: not sound.recordings())
    return shared_app
