import ctranslate2
import pytest

from streams.engine.models import proof
from streams.engine.recognizer import Abort, Hints
from streams.engine.whisper.recognizer import Whisper
from tests.support.hex import MODELS


@pytest.fixture
def folder(prepared):
    return MODELS / prepared("whisper_base")


def test_a_failed_trial_on_cuda_falls_back_and_says_why(folder, monkeypatch):
    start = Whisper._start

    def start_without_cuda(self, folder, device):
        if device == "cuda":
            raise RuntimeError("libcublas is not found")
        start(self, folder, device)

    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(Whisper, "_start", start_without_cuda)
    model = Whisper(folder)
    assert model.device == "CPU (libcublas is not found)"
    assert proof.matches(proof.read_by(model))


def test_it_finds_the_language(folder):
    assert Whisper(folder).reader(Hints()).read(proof.audio(), Abort()).language == "en"
