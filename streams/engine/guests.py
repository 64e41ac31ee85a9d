"""Models that are loaded beside the held one, for as long as they are used."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

from streams.engine.models.catalog import Model
from streams.engine.slot import Slot, State

IDLE_SECONDS = 60.0


@dataclass
class _Guest:
    slot: Slot
    users: int = 0
    expiry: asyncio.TimerHandle | None = None


class Guests:
    """Belongs to the event loop."""

    def __init__(self, load: Callable[[Model], Slot], retire: Callable[[Slot], None]) -> None:
        self._load, self._retire = load, retire
        self._guests: dict[Model, _Guest] = {}
        self._visits: list[Model] = []
        self._vacated = asyncio.Event()

    @property
    def models(self) -> list[Model]:
        return [*self._guests]

    def slot_of(self, model: Model) -> Slot | None:
        return self._guests[model].slot if model in self._guests else None

    @contextmanager
    def use(self, model: Model) -> Iterator[Slot]:
        """Waits for nobody. The slot may still be loading."""
        if (slot := self.slot_of(model)) is None or slot.state is State.FAILED:
            self.drop_unused()
            self._drop(model)
            self._guests[model] = _Guest(self._load(model))
        guest = self._guests[model]
        if guest.expiry:
            guest.expiry.cancel()
        guest.users += 1
        try:
            yield guest.slot
        finally:
            guest.users -= 1
            if not guest.users and guest is self._guests.get(model):
                loop = asyncio.get_running_loop()
                guest.expiry = loop.call_later(IDLE_SECONDS, self._drop, model)

    @asynccontextmanager
    async def turn(self, model: Model) -> AsyncIterator[None]:
        """Callers may name any model, so only one of those is loaded at a time."""
        while {*self._visits} - {model}:
            await self._vacated.wait()
        self._visits.append(model)
        try:
            yield
        finally:
            self._visits.remove(model)
            self._vacated.set()
            self._vacated.clear()

    def drop_unused(self) -> None:
        for model in [model for model, guest in self._guests.items() if not guest.users]:
            self._drop(model)

    def drop_all(self) -> None:
        for model in self.models:
            self._drop(model)

    def _drop(self, model: Model) -> None:
        if guest := self._guests.pop(model, None):
            if guest.expiry:
                guest.expiry.cancel()
            self._retire(guest.slot)
