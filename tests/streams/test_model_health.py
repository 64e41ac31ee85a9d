"""What Home, Models, `hex status` and `hex doctor` say of a model that gives no text."""

import json

from playwright.sync_api import expect

from streams.engine.models import catalog
from streams.engine.models.store import ModelStore
from tests.support.hex import Hex, eventually
from tests.support.hub import FakeHub
from tests.support.service import FakeService
from tests.support.speech import encode, say

TINY = catalog.find("whisper_tiny")


def leave_a_download(folder):
    (downloads := ModelStore(folder).downloads(TINY)).mkdir(parents=True)
    (downloads / "model.safetensors").write_bytes(bytes(2_000_000))
    return downloads


def status(server):
    done = server.run("status", "--json")
    model = json.loads(done.stdout)["model"]
    return done.returncode, model["state"], model["problem"]


def test_a_remote_engine_is_ready_only_while_it_answers(scripted, open_dashboard):
    server, clip = scripted({"common.outbound.retries.PAUSES_SECONDS": []}), encode(say())
    with FakeService(lambda body: (401, {})) as service:
        server.set(remote__url=service.url, remote__consent="127.0.0.1")
        home = open_dashboard(server.start("--model", "remote"))
        badge = home.locator("#held-model + .badge")
        expect(badge).to_have_text("Not tried yet")
        assert "Check the key. Check the remote engine" in server.run("doctor").stdout
        expect(badge).to_have_text("Failing")
        assert status(server)[:2] == (1, "failed")

        service.answer = lambda body: (500, {})
        server.post("/transcriptions", clip)
        row = open_dashboard(server, "Models").get_by_role("region", name=catalog.REMOTE.title)
        expect(row).to_contain_text("The last upload failed: 127.0.0.1 answered 500.")
        server.set(remote__key="another")
        expect(badge).to_have_text("Not tried yet")

        service.answer = lambda body: (200, {"text": "Heard."})
        server.post("/transcriptions", clip)
        expect(badge).to_have_text("Ready")
        assert status(server) == (0, "ready", "")
        server.set(privacy__never_online="on")
        expect(badge).to_have_text("Blocked")
        assert status(server) == (1, "failed", "The “never go online” lock is on.")


def test_a_download_that_cannot_end_is_not_waited_for_and_can_be_removed(tmp_path, open_dashboard):
    def advice():
        return hex.run("doctor").stdout.partition("FAILED")[2]

    downloads = leave_a_download(tmp_path / "models")
    with FakeHub({}) as hub:
        hub.faults = [("status", 404)]
        away = {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": tmp_path, "NO_PROXY": "127.0.0.1"}
        with Hex(tmp_path, HEX_MODELS_DIR=tmp_path / "models", **away) as hex:
            hex.set(privacy__never_online="on")
            hex.start("--model", TINY.name, ready=False)
            eventually(lambda: hex.control("status").json["problem"])
            assert "Turn the lock off" in advice()
            hex.set(privacy__never_online="off")
            eventually(lambda: "answered 404" in hex.control("status").json["problem"])
            said = advice()
            assert ("Press Try again" in said, "Wait" in said) == (True, False)
            row = open_dashboard(hex, "Models").get_by_role("region", name=TINY.title)
            expect(row).to_contain_text("An unfinished download takes 2 MB")
            row.get_by_role("button", name="Remove").click()
            expect(row).not_to_contain_text("unfinished")
            assert not downloads.exists()


def test_the_command_lists_and_removes_an_unfinished_download(tmp_path):
    hex, downloads = Hex(tmp_path, HEX_MODELS_DIR=tmp_path / "m"), leave_a_download(tmp_path / "m")
    listed = hex.run("models", "list")
    [line] = [line for line in listed.stdout.splitlines() if "unfinished" in line]
    assert (TINY.name in line, "2.0 MB" in line) == (True, True)
    assert "hex models remove" in listed.stderr
    assert "is removed" in hex("models", "remove", TINY.name)
    assert not downloads.exists()
