"""SenseVoice through the real commands, server and Models page, with and without its extra."""

import json

import pytest
from playwright.sync_api import expect

from streams.engine.models import proof
from tests.support import sensevoice
from tests.support.hex import ROOT, Hex, assert_clean_log, eventually
from tests.support.hub import FakeHub

NAME = "sensevoice_small"
NEEDS_EXTRA = "SenseVoice Small needs the extra `sensevoice`."
# Python runs this at its start, so it reaches the builder's process too.
STARTUP = """
import os, sys
from streams.engine.models.sources import PINS
PINS["sensevoice_small"]["files"] = {files!r}
if os.environ.get("WITHOUT_EXTRA"):
    sys.modules["sherpa_onnx"] = None
"""


@pytest.fixture
def tiny(tmp_path, no_proxy):
    """The command, with SenseVoice pinned to the tiny model and a hub that serves it."""
    files = sensevoice.build(tmp_path / "hub").files
    pins = {file.name: (file.size, file.sha256) for file in files}
    (tmp_path / "sitecustomize.py").write_text(STARTUP.format(files=pins))
    with (
        FakeHub({name: (tmp_path / "hub" / name).read_bytes() for name in pins}) as hub,
        Hex(
            tmp_path,
            PYTHONPATH=f"{tmp_path}:{ROOT}",
            HEX_MODELS_DIR=tmp_path / "models",
            HF_ENDPOINT=hub.url,
            HF_HUB_CACHE=tmp_path / "cache",
        ) as hex,
    ):
        hex.hub = hub
        yield hex
    assert_clean_log(hex)


def test_it_is_prepared_and_transcribes_until_its_extra_is_gone(tiny):
    assert tiny("models", "prepare", NAME) == "SenseVoice Small is installed."
    listed = tiny.run("models", "list")
    assert "not been tried" in " ".join(listed.stdout.split()) and listed.stderr == ""
    options = "--model", NAME, "--language", "Korean", "--format", "json"
    result = json.loads(tiny("transcribe", proof.RECORDING, *options))
    assert result["text"].startswith("조금만 생각을 하면서 살면.")

    tiny.environment["WITHOUT_EXTRA"] = "1"
    tiny.start("--model", NAME, ready=False)
    assert eventually(lambda: tiny.control("status").json["problem"]).startswith(NEEDS_EXTRA)


def test_without_the_extra_commands_explain_it_and_download_nothing(tiny):
    tiny.environment["WITHOUT_EXTRA"] = "1"
    assert tiny.run("models", "list").stderr.startswith(NEEDS_EXTRA)
    for command in (
        ("models", "prepare", NAME),
        ("models", "use", NAME),
        ("transcribe", proof.RECORDING, "--speakers", "auto", "--model", NAME),
    ):
        refused = tiny.run(*command)
        assert refused.returncode == 1
        assert refused.stderr.startswith(f"Error: {NEEDS_EXTRA}")
    assert tiny.hub.starts == []


def test_without_the_extra_the_page_and_the_api_explain_it(tiny, open_dashboard):
    tiny.environment["WITHOUT_EXTRA"] = "1"
    tiny.start("--model", "remote")
    row = open_dashboard(tiny, "Models").get_by_label("SenseVoice Small")
    expect(row.locator("code", has_text="pip install")).to_contain_text('".[sensevoice]"')
    expect(row.get_by_role("button")).to_have_count(0)
    *_, last = tiny.events(f"/models/{NAME}/prepare", "POST")
    assert last["error"]["message"].startswith(NEEDS_EXTRA)
    assert tiny.hub.starts == []


def test_with_the_extra_the_page_downloads_and_uses_it(tiny, open_dashboard):
    tiny.start("--model", "remote")
    row = open_dashboard(tiny, "Models").get_by_label("SenseVoice Small")
    expect(row).to_contain_text("not been tried with its real weights")
    expect(row).not_to_contain_text("needs the extra")
    row.get_by_role("button", name="Download").click()
    row.get_by_role("button", name="Use").click()
    expect(row).to_contain_text("In use")
    reply = tiny.post("/transcriptions?language=en", proof.RECORDING.read_bytes())
    assert reply.json["transcript"] == proof.SENTENCE
