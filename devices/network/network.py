"""Keeps the second listener, pairing and Bonjour in step with the owner's settings."""

import asyncio
import logging
import shlex
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol
from weakref import WeakSet

from common.addresses import endpoint, host_and_port
from common.errors import OwnerError
from common.http.replies import Json
from common.tasks import spawn
from devices.models import PAIRING_PERMISSIONS
from devices.network import certificate, ranges
from devices.network.certificate import Identity
from devices.network.limits import Admission, Link, Quota
from devices.network.pairing import Pairing
from devices.settings import (
    NETWORK,
    NETWORK_ADDRESS,
    NETWORK_ALLOW,
    NETWORK_CERTIFICATE,
    NETWORK_KEY,
    NETWORK_OPENAI,
    NETWORK_PORT,
    NETWORK_PUBLIC_ADDRESS,
)

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5
# A renewal writes the certificate and the key one after the other.
RENEWAL_SECONDS = 1
IS_OFF = "The network is off. Turn it on in Settings, or: hex settings set network.enabled true"


@dataclass(frozen=True)
class Binding:
    address: str
    port: int
    identity: Identity

    def renews(self, old: "Binding") -> bool:
        same_place = (self.address, self.port) == (old.address, old.port)
        return same_place and self.identity.owners and old.identity.owners


class Listener(Protocol):
    port: int

    async def close(self) -> None: ...


Listen = Callable[[Binding, Admission, Callable[[str], None]], Listener]
"""The server's part. It reports each refusal's code, and raises OwnerError if it can't listen."""


class Network:
    def __init__(self, listen: Listen, on_refusal: Callable[[str], None]) -> None:
        self.pairing = Pairing(self._advertise)
        self.quotas: dict[str, Quota] = defaultdict(Quota)
        self.openai_links: WeakSet[Link] = WeakSet()
        self.problem = ""
        self._listen, self._on_refusal = listen, on_refusal
        self._admission = Admission()
        self._open: tuple[Binding, Listener] | None = None
        self._bonjour: asyncio.Task[None] | None = None
        self._one_change = asyncio.Lock()
        self._closed = False

    @property
    def state(self) -> object:
        """It changes whenever the dashboard should look again."""
        shown = NETWORK_OPENAI.live, NETWORK_PUBLIC_ADDRESS.live
        return self._open, shown, self.problem, self.pairing.offer, self.pairing.outcome

    def describe(self) -> Json | None:
        """What a device must know, while there is a listener."""
        if not self._open:
            return None
        binding, listener = self._open
        if public := NETWORK_PUBLIC_ADDRESS.live:
            host, port = host_and_port(public, listener.port)
            hosts = [host]
        else:
            hosts, port = ranges.reachable_at(binding.address), listener.port
        return {
            "fingerprint": binding.identity.fingerprint,
            "port": port,
            "addresses": [endpoint(host, port) for host in hosts],
            "own_certificate": binding.identity.owners,
            "openai": NETWORK_OPENAI.live,
        }

    async def offer_pairing(self, name: str, permissions: list[str]) -> Json:
        await self.follow_settings()
        async with self._one_change:
            if not (listening := self.describe()):
                raise OwnerError(self.problem or IS_OFF)
            known = [each for each in PAIRING_PERMISSIONS if each in permissions]
            code = await self.pairing.open(name, known)
        options = "--code", code, "--fingerprint", listening["fingerprint"]
        arguments = shlex.join([listening["addresses"][0], *options])
        commands = {"command": f"hex bridge pair {arguments}"}
        if listening["openai"] and "audio" in known:
            commands["engine_command"] = f"hex remote pair {arguments}"
        return {"code": code, **listening, **commands}

    async def follow_settings(self) -> None:
        async with self._one_change:
            self._admission.allow(ranges.parse(NETWORK_ALLOW.live))
            if not NETWORK_OPENAI.live:
                for link in self._admission.links & set(self.openai_links):
                    link.cut()
            try:
                await self._bind(self._wanted())
            except (OwnerError, OSError) as error:
                await self._bind(None)
                if str(error) != self.problem:
                    logger.error("The network listener is down. %s", error)
                self.problem = str(error)
            else:
                self.problem = ""

    async def keep_trying(self) -> None:
        """The address may come later, with the Wi-Fi, and the owner's certificate be renewed."""
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            if self.problem:
                await self.follow_settings()
            elif self._certificate_changed():
                await asyncio.sleep(RENEWAL_SECONDS)
                await self.follow_settings()

    async def close(self) -> None:
        self._closed = True
        await self.follow_settings()
        if self._bonjour:
            await asyncio.wait([self._bonjour])

    def _wanted(self) -> Binding | None:
        if self._closed or not NETWORK.live:
            return None
        files = NETWORK_CERTIFICATE.live, NETWORK_KEY.live
        identity = certificate.load_own(*files) if any(files) else certificate.load()
        return Binding(NETWORK_ADDRESS.live, NETWORK_PORT.live, identity)

    def _certificate_changed(self) -> bool:
        if not (self._open and self._open[0].identity.owners):
            return False
        try:
            return self._wanted() != self._open[0]
        except (OwnerError, OSError):
            return True

    async def _bind(self, wanted: Binding | None) -> None:
        renewed = wanted and self._open and wanted.renews(self._open[0])
        if self._open and self._open[0] != wanted:
            listener, self._open = self._open[1], None
            self.pairing.close("Pairing closed, since the network's settings changed.")
            await listener.close()
        if not self._open and not renewed:
            for link in list(self._admission.links):
                link.cut()
        if wanted and not self._open:
            self._open = wanted, self._listen(wanted, self._admission, self._on_refusal)

    def _advertise(self) -> None:
        if self._bonjour and not self._bonjour.cancelling():
            self._bonjour.cancel()
        if self._open and self.pairing.offer:
            from devices.network.bonjour import advertise

            self._bonjour = spawn(advertise(self._open[0].address, self._open[1].port))
