"""A place for one model, from the wish to use it until it is dropped."""

import asyncio
from dataclasses import dataclass, field
from enum import StrEnum

from streams.engine.models.catalog import Model
from streams.engine.pace import Pace
from streams.engine.recognizer import Recognizer


class State(StrEnum):
    PREPARING = "preparing"
    LOADING = "loading"
    READY = "ready"
    FAILED = "failed"


@dataclass(eq=False)
class Slot:
    """Transcriptions may start on a slot that is still loading; their audio waits."""

    model: Model
    state: State = State.LOADING
    recognizer: Recognizer | None = None
    partials: bool = False
    joins: bool = False
    """Whether its readers are PassageReaders."""

    times_words: bool = False
    """Whether a reading of several windows can be split up again by its words' times."""

    problem: str = ""
    pace: Pace = field(default_factory=Pace)
    loaded: asyncio.Task[None] = field(init=False, repr=False)
    """Ends once the model is ready, has failed or is put away."""
