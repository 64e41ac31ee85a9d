"""The valid tokens, kept in memory so that checking one never waits for the database."""

import hashlib
import hmac
from collections.abc import Callable

from asgiref.sync import sync_to_async

from devices.models import OwnerToken


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Keyring:
    def __init__(self) -> None:
        self._owner_token = ""
        self._on_owner_token: Callable[[str], None] = lambda token: None

    def follow_owner_token(self, follower: Callable[[str], None]) -> None:
        self._on_owner_token = follower
        follower(self._owner_token)

    async def refresh(self) -> None:
        token = await sync_to_async(OwnerToken.current)()
        if token != self._owner_token:
            self._owner_token = token
            self._on_owner_token(token)

    def is_owner(self, token: str) -> bool:
        return hmac.compare_digest(digest(token), digest(self._owner_token))
