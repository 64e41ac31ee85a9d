"""What every benchmark is given."""

import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.report import Targets
from tests.support.hex import Hex


@dataclass
class Bench:
    folder: Path
    clips: list
    targets: Targets = field(default_factory=Targets)

    @contextmanager
    def server(self, model):
        with tempfile.TemporaryDirectory() as folder, Hex(folder) as hex:
            hex("models", "use", model)
            yield hex.start()

    @staticmethod
    def peak_memory(server):
        """In bytes. Only Linux records the peak; elsewhere this is the present figure."""
        status = Path(f"/proc/{server.process.pid}/status")
        if not status.exists():
            return psutil.Process(server.process.pid).memory_info().rss
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
