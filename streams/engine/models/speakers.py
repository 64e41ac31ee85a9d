"""Puts the two speaker models in place, and proves them on a known conversation.

The recording is synthesized with Piper's en_US-john-medium and en_US-ljspeech-medium voices.
"""

import shutil
from dataclasses import replace
from pathlib import Path

from streams.audio.files import read_all
from streams.engine.models import sources
from streams.engine.models.catalog import SPEAKERS, Model, ModelError
from streams.engine.speakers.turns import Diarization, Turn

RECORDING = Path(__file__).with_name("speakers.flac")
TURNS = Turn(0, 300, 2900), Turn(1, 3600, 6400), Turn(0, 7100, 9900)
MIN_SHARE_FOUND = 0.7
MAX_SIMILARITY = 0.5
FAILED = (
    "The speaker models did not tell the two test voices apart on this computer. "
    "A file may be damaged, or hold another model."
)
REQUIRED_FILE = "embedding.onnx"
# What each file must hold, and how many numbers that model gives at a time.
EXPECTED = {
    "segmentation.onnx": ("pyannote's segmentation 3.0", 7),
    "embedding.onnx": ("the CAM++ voice model", 192),
}


def supplied_files(folder: Path) -> dict[str, Path]:
    """The owner's own copies, which take the place of downloads.

    No hash is checked, so that another export of the same models works.
    """
    if not (folder / REQUIRED_FILE).is_file():
        raise ModelError(f"{folder} has no {REQUIRED_FILE}.")
    return {name: folder / name for name in sources.SPEAKER_FILES if (folder / name).exists()}


def left_to_download(supplied: dict[str, Path]) -> Model:
    """The model with only those sources that the owner has not supplied."""
    left = [source for name, source in sources.SPEAKER_FILES.items() if name not in supplied]
    return replace(SPEAKERS, sources=tuple(left))


def build(downloaded: dict[str, Path], supplied: dict[str, Path], folder: Path) -> None:
    for name, source in sources.SPEAKER_FILES.items():
        original = supplied.get(name) or downloaded[source.files[0].name]
        shutil.copyfile(original, folder / name)
        _check_interface(folder / name, original)


def prove(folder: Path) -> None:
    from streams.engine.speakers.diarizer import Diarizer

    with RECORDING.open("rb") as file:
        audio = read_all(file)
    try:
        found = Diarizer(folder).diarize([audio])
    # Another model may take other input, or give numbers that can't be compared.
    except Exception as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(f"{FAILED} ({reason})") from error
    if not matches(found):
        raise ModelError(FAILED)


def matches(found: Diarization) -> bool:
    if len(found.voiceprints) != 2:
        return False
    first, second = found.voiceprints
    return float(first @ second) <= MAX_SIMILARITY and all(
        _share(turn, turn.speaker, found) >= MIN_SHARE_FOUND
        and _share(turn, 1 - turn.speaker, found) <= 1 - MIN_SHARE_FOUND
        for turn in TURNS
    )


def _share(turn: Turn, speaker: int, found: Diarization) -> float:
    """How much of a turn was given to a speaker."""
    overlaps = (
        min(turn.end_ms, other.end_ms) - max(turn.start_ms, other.start_ms)
        for other in found.turns
        if other.speaker == speaker
    )
    return sum(max(overlap, 0) for overlap in overlaps) / (turn.end_ms - turn.start_ms)


def _check_interface(copy: Path, original: Path) -> None:
    import onnxruntime

    try:
        session = onnxruntime.InferenceSession(copy, providers=["CPUExecutionProvider"])
    # ONNX Runtime's errors have no common base.
    except Exception as error:
        raise ModelError(f"{original} is damaged, or is not an ONNX model.") from error
    wanted, width = EXPECTED[copy.name]
    # A model may leave its width open. Then the proof decides.
    if any(isinstance(n, int) and n != width for n in session.get_outputs()[0].shape[-1:]):
        raise ModelError(f"{original} is not {wanted}.")
