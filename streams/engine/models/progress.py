from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Progress:
    stage: Literal["downloading", "verifying", "building", "testing"]
    done_bytes: int = 0
    total_bytes: int = 0

    @property
    def share(self) -> float | None:
        return self.done_bytes / self.total_bytes if self.total_bytes else None
