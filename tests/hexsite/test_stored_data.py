"""Each folder in `tests/stored` was written by a release. None may ever be changed."""

import json
import shutil
import sys

import pytest

from tests.support.hex import ROOT, Hex
from tests.support.meetings import listed, show
from tests.support.scripted import TEXT
from tests.support.sockets import Socket
from tests.support.speech import say

RELEASES = sorted((ROOT / "tests/stored").iterdir())


def holds(found, wanted):
    """Later versions may add fields."""
    if isinstance(wanted, dict):
        return all(holds(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(holds, found, wanted))
    return found == wanted


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_what_a_release_stored_opens_whole(scripted, release):
    hex, expected = scripted(TZ="UTC"), json.loads((release / "expected.json").read_bytes())
    shutil.rmtree(hex.data)
    shutil.copytree(release / "data", hex.data)
    for command, printed in expected["commands"].items():
        found = hex(*command.split())
        assert holds(json.loads(found) if "--json" in command else found, printed), command
    with Socket(hex.start(), expected["device_token"]) as socket:
        assert socket.transcribe(say())["text"] == TEXT
    [meeting] = listed(hex)["meetings"]
    assert show(hex, meeting["id"])["entries"]
    assert (hex.data / "meetings" / meeting["id"] / "audio.ogg").is_file()


def test_a_newer_database_is_refused_untouched(hex):
    hex.add_device()
    hex.query("INSERT INTO django_migrations VALUES (999, 'devices', '9999_later', '2099-01-01')")
    before = (hex.data / "hexsite.sqlite3").read_bytes()
    for command in (["devices", "list"], ["service", "--port", 0]):
        assert "written by a newer Hexsite" in hex.run(*command).stderr
    assert (hex.data / "hexsite.sqlite3").read_bytes() == before


def test_an_upgrade_that_fails_midway_is_undone(hex):
    hex.add_device(name="Kept")
    manage = Hex(hex.folder, (sys.executable, ROOT / "manage.py"))
    manage("migrate", "devices", "0002")
    # The first of the two migrations will pass, and the second trip over this.
    hex.query("CREATE TABLE new__devices_device (id)")
    before = hex.query("SELECT * FROM django_migrations")
    assert "is as it was" in hex.run("devices", "list").stderr
    assert hex.query("SELECT * FROM django_migrations") == before
    hex.query("DROP TABLE new__devices_device")
    assert "Kept" in hex("devices", "list")
    assert not list(hex.data.glob("*before-upgrade*"))
