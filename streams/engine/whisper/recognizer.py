from pathlib import Path

import ctranslate2

from streams.engine.recognizer import Hints
from streams.engine.whisper import cuda_trial
from streams.engine.whisper.model import can_align, open_model
from streams.engine.whisper.reader import WhisperReader


class Whisper:
    incremental = False

    def __init__(self, folder: Path) -> None:
        try:
            if not ctranslate2.get_cuda_device_count():
                raise RuntimeError("no CUDA device was found")
            cuda_trial.run(folder)
            self._model, self.device = open_model(folder, "cuda"), "CUDA"
        except (RuntimeError, ValueError) as reason:
            self._model, self.device = open_model(folder, "cpu"), f"CPU ({reason})"
        self.times_words = can_align(folder)

    def reader(self, hints: Hints) -> WhisperReader:
        return WhisperReader(self._model, hints, self.times_words)
