import hashlib
import shutil
import signal
import socket
import subprocess

import psutil
import pytest

from streams.engine.models import catalog, download
from streams.engine.models.catalog import ModelError
from streams.engine.models.sources import File, Source
from tests.support.hex import MODELS, Hex, eventually
from tests.support.speech import SENTENCE, encode, say, words
from tests.support.streams import CREATE, StreamClient


@pytest.fixture
def fresh(tmp_path):
    """No models, and none in a Hugging Face cache either."""
    with Hex(tmp_path, HEX_MODELS_DIR="", HF_HUB_CACHE=tmp_path / "hub") as hex:
        hex.models = hex.data / "hexsite-models"
        yield hex


@pytest.fixture
def deaf_hub():
    """An address that accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def state(hex, name):
    [line] = [line for line in hex("models", "list").splitlines() if f" {name} " in line]
    return line.split(name)[1].split()[0]


def test_a_models_whole_life(fresh):
    with fresh.spawn("models", "prepare", "whisper_tiny", stderr=subprocess.DEVNULL) as first:
        eventually(lambda: list(fresh.models.glob("*.partial/source")))
        for process in [*psutil.Process(first.pid).children(), first]:
            process.send_signal(signal.SIGKILL)
    assert state(fresh, "whisper_tiny") == "-"

    fresh("models", "use", "Whisper-Tiny", "--language", "EN")
    assert state(fresh, "whisper_tiny") == "installed"
    kept = [file for file in fresh.folder.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in kept) < 50_000_000

    fresh.environment["HF_HUB_OFFLINE"] = "1"
    assert words(fresh("transcribe", "-", stdin=encode(say()))) == words(SENTENCE)

    with (fresh.models / "whisper_tiny/model.bin").open("r+b") as weights:
        weights.truncate(1000)
    assert state(fresh, "whisper_tiny") == "-"
    fresh("models", "remove", "whisper_tiny")
    assert not (fresh.models / "whisper_tiny").exists()

    failure = fresh.run("models", "prepare", "whisper_tiny")
    assert failure.returncode == 1
    assert failure.stderr.splitlines()[-1].startswith(
        "Error: Could not download openai/whisper-tiny"
    )


def test_a_first_start_answers_while_it_prepares_the_default(fresh, deaf_hub):
    fresh.environment["HF_ENDPOINT"] = deaf_hub
    fresh.without_shortcuts().start(ready=False)
    assert fresh.post("/streams", CREATE).refusal == (503, "model-not-loaded")
    eventually(lambda: "Downloading Parakeet v3: 0%" in fresh.log.read_text())
    assert "2.5 GB" in fresh.log.read_text()
    assert "hex models use whisper_base" in fresh.log.read_text()
    # Other children, such as the check for tkinter, come and go.
    [builder] = [
        child
        for child in psutil.process_iter(["ppid", "cmdline"])
        if child.info["ppid"] == fresh.process.pid
        and "parakeet_v3" in (child.info["cmdline"] or ())
    ]

    fresh("settings", "set", "model", "whisper_tiny")
    eventually(lambda: not builder.is_running())
    assert fresh.stop() == 0
    assert not list(fresh.models.glob("*.partial"))


def test_a_file_with_another_hash_is_refused(tmp_path):
    (tmp_path / "weights").write_bytes(b"tampered")
    source = Source("a/b", "0", (File("weights", 8, hashlib.sha256(b"original").hexdigest()),))
    with pytest.raises(ModelError, match="SHA-256"):
        download.verify([source], {"weights": tmp_path / "weights"}, tmp_path)


def test_a_folder_of_ones_own_is_tested_used_and_never_deleted(fresh, prepared):
    folder = fresh.folder / "my model"
    shutil.copytree(MODELS / prepared("whisper_base"), folder)
    (folder / "hexsite-model.json").unlink()
    used = fresh.run("models", "use", "my model")
    assert (used.returncode, "Downloading" in used.stderr) == (0, False)
    stream = StreamClient(fresh.start())
    assert stream.created["model"] == catalog.find(str(folder)).id
    assert words(stream.send(say()).finish()["text"]) == words(SENTENCE)
    assert "in use" in fresh.run("models", "remove", folder).stderr
    fresh.stop()
    fresh("models", "remove", folder)

    with (folder / "model.bin").open("r+b") as weights:
        weights.seek(40_000_000)
        weights.write(bytes(100_000).replace(b"\0", b"\x7f") * 3)
    refused = fresh.run("models", "use", folder)
    assert (refused.returncode, "misread the test sentence" in refused.stderr) == (1, True)


def test_switching_ends_live_streams_and_gives_the_memory_back(hex, prepared):
    # Now, since building it would outlast the stream's lease.
    prepared("parakeet_v3")
    hex.start("--model", prepared("whisper_base"))
    stream = StreamClient(hex)
    hex("models", "use", "parakeet_v3")
    assert list(stream.events())[-1]["code"] == "model-changed"
    assert stream.post("finish").refusal == (409, "model-changed")
    hex.wait_until_ready()
    assert StreamClient(hex).created["model"] == "parakeet_v3"

    def memory_with(model):
        hex("models", "use", model)
        hex.wait_until_ready()
        return process.memory_info().rss

    # The allocator returns the first model's memory by itself, and then learns to keep it.
    process = psutil.Process(hex.process.pid)
    memory_with("whisper_base")
    holding = memory_with("parakeet_v3")
    memory_with("whisper_base")
    eventually(lambda: process.memory_info().rss < holding / 2)


@pytest.mark.parametrize(
    "arguments", [("use", "nonsense"), ("use", "."), ("use", "parakeet_v3", "--language", "zh")]
)
def test_a_bad_choice_is_one_line_and_changes_nothing(fresh, arguments):
    done = fresh.run("models", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert fresh("settings", "get", "model") == "parakeet_v3"
