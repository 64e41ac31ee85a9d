"""What the speaker stage finds in a recording."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

# The commands import this module, and should start without numpy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Voiceprint: TypeAlias = "NDArray[np.float32]"
"""A voice as a vector of unit length."""

MAX_SPEAKERS = 32


@dataclass(frozen=True)
class Turn:
    speaker: int
    """From 0, in the order in which they first speak."""

    start_ms: int
    end_ms: int
    channel: int | None = None
    """As in a `Segment`. All turns of a speaker are on the same one."""


@dataclass(frozen=True)
class Diarization:
    turns: tuple[Turn, ...]
    """By their start. Those of different speakers may overlap."""

    voiceprints: tuple[Voiceprint, ...]
    """One for each speaker."""
