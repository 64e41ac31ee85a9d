from dataclasses import dataclass

from streams.engine.models.catalog import Model


@dataclass(frozen=True)
class Launch:
    """How the server was started."""

    desktop: bool
    """False under `hex service`, which has no microphone, hotkey or meeting recording."""

    browser: bool = False

    model: Model | None = None
    """Held instead of the chosen model, until the owner chooses again."""
