"""What every benchmark is given."""

import re
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import psutil

from benchmarks import word_times
from benchmarks.report import Targets
from tests.support.hex import Hex
from tests.support.speech import encode


@dataclass
class Bench:
    folder: Path
    clips: list
    chart: Path | None = None
    minutes: float = 60
    targets: Targets = field(default_factory=Targets)
    only: list = field(default_factory=list)
    against: str | None = None
    sessions: int = 4
    turns: int = 3000
    kills: int = 1000
    seed: int = 0
    conversations: Path | None = None
    real: Path | None = None

    def wanted(self, parts):
        """Those that `--only` names, or all if it names none of them."""
        return [part for part in parts if part in self.only] or list(parts)

    @cached_property
    def timed(self):
        return word_times.timed(self.clips)

    @cached_property
    def joined(self):
        return np.concatenate([clip.samples for clip in self.clips])

    def long_file(self, minutes):
        """The clips over and over, as a WAV file."""
        return encode(np.resize(self.joined, round(minutes * 60 * 16000)))

    def prepared(self, model):
        with tempfile.TemporaryDirectory() as folder:
            Hex(folder)("models", "prepare", model)
        return model

    @contextmanager
    def server(self, model, command="service", **environment):
        with tempfile.TemporaryDirectory() as folder, Hex(folder, **environment) as hex:
            hex("models", "use", model)
            yield hex.start(command=command)

    @staticmethod
    def peak_memory(process):
        """In bytes. Only Linux records the peak; elsewhere this is the present figure."""
        status = Path(f"/proc/{process.pid}/status")
        if not status.exists():
            return psutil.Process(process.pid).memory_info().rss
        found = re.search(r"VmHWM:\s*(\d+)", status.read_text())
        return int(found[1]) * 1024 if found else 0
