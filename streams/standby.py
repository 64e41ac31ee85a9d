"""Keeps the models for the owner's other languages loaded, so that no dictation waits for one."""

import asyncio
from contextlib import ExitStack

from streams.engine import languages
from streams.engine.engine import Engine
from streams.engine.models import choosing
from streams.engine.models.catalog import Model
from streams.engine.slot import State

# Another process may install or remove a model.
CHECK_SECONDS = 1


class Standby:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.hotkey_language = ""
        """That of the second hotkey, if it has one."""

        self._models: dict[Model, list[str]] = {}
        """Each with the languages that it is kept for."""

    def states(self) -> dict[Model, tuple[State, str]]:
        """How each is doing, and its languages in words."""
        return {
            model: (slot.state, ", ".join(map(languages.name_of, codes)))
            for model, codes in self._models.items()
            if (slot := self._engine.guests.slot_of(model))
        }

    async def run(self) -> None:
        while True:
            self._models = self._wanted()
            with ExitStack() as kept:
                for model in self._models:
                    kept.enter_context(self._engine.guests.use(model))
                while (wanted := self._wanted()).keys() == self._models.keys():
                    self._models = wanted
                    await asyncio.sleep(CHECK_SECONDS)
            if self._models:
                self._engine.guests.drop_unused()

    def _wanted(self) -> dict[Model, list[str]]:
        engine, held = self._engine, self._engine.held
        # A model's speed is measured as it loads, so two must not load at once.
        if held.state is not State.READY:
            return {}
        hands_over = held.model.hands_over and engine.language == languages.AUTO
        groups = engine.spoken if hands_over else (), [*filter(None, [self.hotkey_language])]
        wanted: dict[Model, list[str]] = {}
        for lacked in map(held.model.lacks, groups):
            if model := choosing.best(lacked, engine.store):
                wanted[model] = sorted({*wanted.get(model, ()), *filter(model.speaks, lacked)})
        return wanted
