"""Each folder in `tests/stored` was written by a release. None may ever be changed.

Their tokens, keys and passwords were made for these tests, and open nothing else.
"""

import json
import shutil
import sys

import pytest

from tests.support.hex import MODELS, ROOT, Hex, eventually
from tests.support.hosts import FromTheBoard, two_hosts
from tests.support.meetings import imported, listed, once, show
from tests.support.scripted import TEXT
from tests.support.service import FakeService, chat_reply
from tests.support.sockets import Socket
from tests.support.speech import say
from tests.support.visitor import Visitor

STORED = ROOT / "tests/stored"
RELEASES = sorted(path.parent for path in STORED.glob("*/expected.json"))
RELEASED_MODELS = {
    "parakeet_v3": "encoder.onnx encoder.weights joint.onnx joint.weights predictor.onnx "
    "predictor.weights tokenizer.json",
    "whisper_base": "config.json model.bin preprocessor_config.json tokenizer.json vocabulary.json",
}


def holds(found, wanted):
    """Later versions may add fields."""
    if isinstance(wanted, dict):
        return all(holds(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(holds, found, wanted))
    return found == wanted


def open_copy(scripted, release):
    hex = scripted()
    shutil.rmtree(hex.data)
    shutil.copytree(release / "data", hex.data)
    return hex, json.loads((release / "expected.json").read_bytes())


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_what_a_release_stored_opens_whole(scripted, release):
    hex, expected = open_copy(scripted, release)
    # A command that needs no recognizer is much quicker without the scripted one.
    plain = Hex(hex.folder)
    for command, printed in expected["commands"].items():
        found = plain(*command.split())
        assert holds(json.loads(found) if "--json" in command else found, printed), command
    hex.store("network.enabled", False)
    hex.script(no_speaker_models=True, stall_download=True)
    with Socket(hex.start(command="start"), expected["device_token"]) as socket:
        assert socket.transcribe(say())["text"] == TEXT
    assert hex.get("/v1/meetings", token=expected["device_token"]).status == 403
    # One that was interrupted is finished now.
    for name in (meeting["id"] for meeting in listed(plain)["meetings"]):
        assert once(plain, name)["entries"]
        assert (hex.data / "meetings" / name / "audio.ogg").is_file()
    plain("meetings", "edit", name, "00:01", "Bring the wombat.")
    assert name in plain("meetings", "search", "wombat")
    assert "Bring the wombat." in plain("meetings", "show", name, "--srt")


@pytest.mark.parametrize("release", ["0.1-calls", "0.2"])
def test_a_paired_device_and_the_password_still_let_in(scripted, release):
    hex, expected = open_copy(scripted, STORED / release)
    with two_hosts() as (computer, other), computer.adopt(hex).start():
        board = FromTheBoard(other)
        assert board.fingerprint() == expected["pairing"]["fingerprint"]
        with Socket(board, expected["pairing"]["token"]) as socket:
            assert socket.transcribe(say())["text"] == TEXT
        signed_in = Visitor(hex).submit("/dashboard/sign-in/", password=expected["password"])
        assert signed_in.status == 302


def test_a_stored_voice_is_recognized_and_a_stored_reader_reads_its_name(scripted):
    hex, expected = open_copy(scripted, STORED / "0.2")
    hex.store("network.enabled", False)
    meeting = imported(hex.start(command="start"), say())
    assert [entry["speaker"] for entry in once(hex, meeting)["entries"]] == [expected["voice"]]
    read = hex.get(f"/v1/meetings/{meeting}", token=expected["meetings_token"])
    assert expected["voice"].encode() in read.body


def test_the_work_that_a_release_left_under_way_is_done(scripted):
    """Version 0.2 was killed with a job of each kind. Each meeting's title says which."""
    hex = scripted()
    shutil.rmtree(hex.data)
    shutil.copytree(STORED / "0.2-busy/data", hex.data)
    hex.script(say_language=True)
    with FakeService(lambda body: chat_reply("# Plans\nWe agreed.")) as service:
        hex("settings", "set", "notes.url", service.url)
        hex.start(command="start")
        pending = "SELECT 1 FROM meetings_job WHERE state IN ('waiting', 'running')"
        eventually(lambda: not hex.query(pending))
    ids = {meeting["title"]: meeting["id"] for meeting in listed(hex)["meetings"]}

    def lines(title):
        return [(line["speaker"], line["text"]) for line in show(hex, ids[title])["entries"]]

    assert (len(service.requests), len(ids)) == (1, 8)
    assert "We agreed." in hex("meetings", "show", ids["Notes"])
    assert len({speaker for speaker, _ in lines("Speakers")}) == 2
    assert "Chair" in hex("meetings", "voices")
    assert lines("Again") == [("Speaker 1", "de")]
    assert len(lines("Finishing")) == len(lines("Queued")) == 1

    assert lines("Held") == [("Speaker 1", "My correction.")]
    hex("meetings", "use-new-transcript", ids["Held"], "--drop-edits")
    assert lines("Held") == [("Speaker 1", "held words")]
    owner = Visitor(hex).sign_in()
    page = owner.request(f"/dashboard/meetings/{ids['Failed']}/").body.decode()
    assert "the transcript is as it was. The speech model failed on this audio." in page
    assert "Finding the speakers failed." in page
    assert b"This is not an audio or video file." in owner.request("/dashboard/").body


@pytest.mark.parametrize(("name", "files"), RELEASED_MODELS.items())
def test_a_model_that_the_first_release_prepared_lacks_nothing(prepared, name, files):
    receipt = json.loads((MODELS / prepared(name) / "hexsite-model.json").read_bytes())
    assert (receipt["format"], sorted(receipt["files"])) == (1, files.split())


@pytest.mark.parametrize(
    ("locale", "stored", "language", "spoken"),
    [
        ("zh_TW.UTF-8", "zh-hant", "auto", "zh-hant,en"),
        ("zh_CN.UTF-8", "ja", "ja", "zh,en"),
        ("de_DE.UTF-8", "de", "de", "de,en"),
        ("en_US.UTF-8", "zh", "zh", "en"),
    ],
)
def test_only_a_language_that_the_first_start_set_is_lifted(
    tmp_path, locale, stored, language, spoken
):
    hex = Hex(tmp_path, LC_ALL=locale).without_shortcuts()
    shutil.copytree(STORED / "0.2/data", hex.data)
    hex.store("language", stored)
    assert [hex("settings", "get", key) for key in ("language", "languages")] == [language, spoken]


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


def test_a_running_older_version_is_stopped_before_its_data_is_upgraded(scripted):
    hex = scripted().start()
    # As 0.2 leaves them.
    control = hex.data / "hexsite-control.json"
    control.write_text(json.dumps({"port": hex.port, "key": hex.control_key}))
    hex.query("DELETE FROM django_migrations WHERE app = 'hexsite'")
    assert "An older Hexsite is running" in hex.run("devices", "list").stderr
    assert hex("stop") == "Hexsite has stopped."
    hex("devices", "list")
