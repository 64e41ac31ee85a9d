"""The valid tokens, kept in memory so that checking one never waits for the database."""

import hmac
from collections.abc import Callable

from asgiref.sync import sync_to_async

from common.presence import Caller
from devices import indirect
from devices.models import OWNER_NAME, Device, OwnerToken, digest

# The owner token gets pasted into other programs, so it can never type or read a meeting.
OWNER_PERMISSIONS = frozenset({"owner", "audio", "mic"})


class Keyring:
    def __init__(self) -> None:
        self.owner_token = self._published = ""
        self.outdated = False
        """The last change could not be read, so a token here may have been revoked."""
        self._callers: dict[str, Caller] = {}
        self._on_owner_token: Callable[[str], None] = lambda token: None

    def follow_owner_token(self, follower: Callable[[str], None]) -> None:
        self._on_owner_token = follower
        follower(self.owner_token)
        self._published = self.owner_token

    async def refresh(self) -> None:
        try:
            token = await sync_to_async(OwnerToken.current)()
            devices = [device async for device in Device.objects.all()]
        except Exception:
            self.outdated = True
            raise
        callers = [Caller(digest(token), OWNER_NAME, OWNER_PERMISSIONS)]
        callers += [
            Caller(d.token_hash, d.name, frozenset(d.permissions), d.paired) for d in devices
        ]
        self._callers = {caller.key: caller for caller in callers}
        self.owner_token, self.outdated = token, False
        if token != self._published:
            self._on_owner_token(token)
            self._published = token

    @property
    def hashes(self) -> list[str]:
        return list(self._callers)

    def identify(self, token: str) -> Caller | None:
        offered = digest(token)
        found = [c for key, c in self._callers.items() if hmac.compare_digest(key, offered)]
        return found[0] if found else None

    def now(self, caller: Caller) -> Caller | None:
        """The same caller with today's name and permissions, unless it is now kept out."""
        current = self._callers.get(caller.key)
        return current and indirect.narrowed(current, caller.via)

    def allows(self, caller: Caller, permission: str | None) -> bool:
        current = self.now(caller)
        return current is not None and (permission is None or permission in current.permissions)
