"""The one-time code that a device trades for its token."""

import asyncio
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from asgiref.sync import sync_to_async
from django.core.exceptions import ValidationError
from django.db import DatabaseError

from common.errors import OwnerError
from common.http.replies import Json
from devices.models import Device, digest

SECONDS = 120
TRIES = 5
DIGITS = 8
REPLACED = "This code no longer works. A newer one has replaced it."
# One thread and little memory, so that a check takes no core from dictation.
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


@dataclass(eq=False)
class Offer:
    name: str
    permissions: list[str]
    code_hash: str = field(repr=False)
    ends_at: float
    """By the wall clock. A timer ends it too, but timers stand still while the computer sleeps."""

    tries_left: int = TRIES
    id: str = field(default_factory=secrets.token_hex)


class Pairing:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.offer: Offer | None = None
        self.outcome = ""
        """How the latest offer ended."""

        self.granted: dict[str, str] = {}
        """The hash of the token that each offer gave, by the offer's id."""

        self._latest_id: str | None = None
        self._on_change = on_change
        self._one_check = asyncio.Lock()

    async def open(self, name: str, permissions: list[str]) -> str:
        """Returns the code, which can't be had again. Raises OwnerError."""
        try:
            await sync_to_async(Device.draft)(name, permissions)
        except ValidationError as error:
            raise OwnerError(" ".join(error.messages)) from None
        code = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
        code_hash = await asyncio.to_thread(HASHER.hash, code)
        offer = self.offer = Offer(name, permissions, code_hash, time.time() + SECONDS)
        self._latest_id = offer.id
        asyncio.get_running_loop().call_later(SECONDS, self._expire, offer)
        self._on_change()
        return code

    def close(self, outcome: str) -> None:
        if self.offer:
            self.offer, self.outcome = None, outcome
            self._on_change()

    def outcome_of(self, offer_id: str) -> str | None:
        """How that offer ended, or None while it is open."""
        if self._latest_id not in (None, offer_id):
            return REPLACED
        return None if self.offer else self.outcome

    async def redeem(self, code: str) -> Json | None:
        """Checks run one at a time, and only while tries are left: five hashes an offer at most."""
        async with self._one_check:
            if (offer := self.offer) and time.time() > offer.ends_at:
                self._expire(offer)
            if not (offer := self.offer):
                return None
            offer.tries_left -= 1
            right = await asyncio.to_thread(_matches, offer.code_hash, code)
            if offer is not self.offer:
                return None
            if right:
                return await self._grant(offer)
            if not offer.tries_left:
                self.close(f"Pairing closed after {TRIES} wrong codes.")
            return None

    async def _grant(self, offer: Offer) -> Json | None:
        name = offer.name.strip()
        self.close(f"{name} is paired.")
        try:
            token = await sync_to_async(Device.add)(name, offer.permissions, paired=True)
        except (ValidationError, DatabaseError) as error:
            reason = " ".join(getattr(error, "messages", [str(error)]))
            self.outcome = f"{name} could not be added: {reason}"
            return None
        self.granted[offer.id] = digest(token)
        return {"token": token, "name": name, "permissions": offer.permissions}

    def _expire(self, offer: Offer) -> None:
        if offer is self.offer:
            self.close("The code has run out.")


def _matches(code_hash: str, code: str) -> bool:
    try:
        return HASHER.verify(code_hash, re.sub(r"[\s-]", "", code).encode(errors="replace"))
    except VerificationError:
        return False
