"""The publishers' own weights, as `sources.toml` pins them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

PINS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class File:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    files: tuple[File, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def pinned(name: str) -> Source:
    pin = PINS[name]
    files = tuple(File(file, size, sha256) for file, (size, sha256) in pin["files"].items())
    return Source(pin["repository"], pin["revision"], files)


# By the names that they have once installed.
SPEAKER_FILES = {
    "segmentation.onnx": pinned("speaker_segmentation"),
    "embedding.onnx": pinned("speaker_embedding"),
}
