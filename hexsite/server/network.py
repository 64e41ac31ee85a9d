"""The second listener: TLS only, and wary of a connection until a paired device is on it."""

import asyncio
import os
import socket
import time
from collections.abc import Callable
from typing import Any

from OpenSSL import SSL
from twisted.internet import reactor as installed_reactor
from twisted.internet import ssl
from twisted.internet.error import CannotListenError
from twisted.protocols.tls import TLSMemoryBIOFactory, TLSMemoryBIOProtocol

from common.addresses import endpoint
from common.errors import OwnerError
from devices.network import limits
from devices.network.certificate import Identity
from devices.network.limits import Admission, Allowance, Quota
from devices.network.network import Binding
from devices.network.ranges import peer_address
from hexsite.server.connections import Channel, Factory

reactor: Any = installed_reactor

BACKLOG = 32
GOODBYE_SECONDS = 0.3
# For the end of a long reply to cross a slow network.
REPLY_SECONDS = 30
PACE_SECONDS = 0.1
# The most that Twisted reads at a time.
READ_BYTES = 65_536
# Devices answer no pings, and one that lost its power would hold its place for good.
KEEP_ALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}


class OneRequest(Channel):
    transport: Any

    def allHeadersReceived(self) -> None:
        self.transport.has_request = True
        super().allHeadersReceived()

    def checkPersistence(self, request: Any, version: bytes) -> bool:
        request.setHeader(b"connection", b"close")
        return False


class Connection(TLSMemoryBIOProtocol):
    factory: "Listener"
    transport: Any
    _quota: Quota | None = None
    _upload_bytes: Allowance | None = None
    _stranger_bytes = 0
    _paused = False
    has_request = False

    def makeConnection(self, transport: Any) -> None:
        self.peer = peer_address(transport.getPeer().host)
        self._deadline = asyncio.get_running_loop().call_later(limits.STRANGER_SECONDS, self.cut)
        super().makeConnection(transport)
        self.factory.admission.enter(self)

    def dataReceived(self, bytes: bytes) -> None:
        if self._upload_bytes:
            self._pace(self._upload_bytes, len(bytes))
            affordable = True
        elif self._quota:
            affordable = self._quota.wire_bytes.spend(len(bytes), time.monotonic())
        else:
            self._stranger_bytes += len(bytes)
            affordable = self._stranger_bytes <= limits.STRANGER_BYTES
        if affordable:
            super().dataReceived(bytes)
        else:
            self.cut()
        # An upload may be faster than the check of its token, so the rest of it has to wait.
        nearly_spent = self._stranger_bytes + READ_BYTES > limits.STRANGER_BYTES
        if nearly_spent and self.has_request and not (self._quota or self._upload_bytes):
            self._pause(True)

    def loseConnection(self) -> None:
        """TLS would go on reading until the peer, too, says goodbye."""
        if self._quota or self._upload_bytes or self._paused:
            seconds = REPLY_SECONDS if self._upload_bytes else GOODBYE_SECONDS
            self._quota = self._upload_bytes = None
            self._deadline.cancel()
            self._deadline = asyncio.get_running_loop().call_later(seconds, self.cut)
        super().loseConnection()

    def connectionLost(self, reason: Any = None) -> None:
        self._deadline.cancel()
        self.factory.admission.leave(self)
        super().connectionLost(reason)

    def cut(self) -> None:
        self.transport.abortConnection()

    def trust(self, websocket: Any, quota: Quota) -> None:
        self._quota = quota
        self._mark_trusted()
        _limit_frames(websocket, quota.frames)

    def trust_request(self, quota: Quota) -> None:
        if self.connected and not self.disconnecting:
            self._upload_bytes = quota.upload_bytes
            self._mark_trusted()

    def _mark_trusted(self) -> None:
        self._deadline.cancel()
        self._stranger_bytes = 0
        self._pause(False)
        self.factory.admission.trust(self)
        self.transport.setTcpKeepAlive(True)
        for name, value in KEEP_ALIVE.items():
            if hasattr(socket, name):
                self.transport.socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

    def _pace(self, allowance: Allowance, size: int) -> None:
        """Reads no more until what was read has been paid for."""
        self._deadline.cancel()
        paid = allowance.spend(size, time.monotonic())
        self._pause(not paid)
        if not paid:
            loop = asyncio.get_running_loop()
            self._deadline = loop.call_later(PACE_SECONDS, self._pace, allowance, size)

    def _pause(self, paused: bool) -> None:
        if paused:
            self.transport.pauseProducing()
        elif self._paused:
            self.transport.resumeProducing()
        self._paused = paused


def _limit_frames(websocket: Any, frames: Allowance) -> None:
    """Pings and fragments never reach the app, so they are counted here."""
    begin_frame = websocket.onFrameBegin

    def count() -> None:
        begin_frame()
        if not frames.spend(1, time.monotonic()):
            websocket.dropConnection(abort=True)

    websocket.onFrameBegin = count


def tls_options(identity: Identity, **more: Any) -> Any:
    own = ssl.PrivateCertificate.loadPEM(identity.pem)
    return ssl.CertificateOptions(
        own.privateKey.original,
        own.original,
        extraCertChain=[ssl.Certificate.loadPEM(each).original for each in identity.issuers],
        raiseMinimumTo=ssl.TLSVersion.TLSv1_2,
        **more,
    )


class Listener(TLSMemoryBIOFactory):
    protocol = Connection

    def __init__(
        self, server: Any, binding: Binding, admission: Admission, on_refusal: Callable[[str], None]
    ) -> None:
        # Twisted fails a handshake that offers ALPN unless one of these is in the offer.
        options = tls_options(binding.identity, acceptableProtocols=[b"http/1.1", b"http/1.0"])
        try:
            options.getContext()
        except SSL.Error:
            raise OwnerError(
                "TLS refuses the certificate, whose key or signature may be too weak. "
                "Check network.certificate."
            ) from None
        requests: Any = Factory(server)
        requests.protocol = OneRequest
        super().__init__(options, False, requests)
        self.admission, self._on_refusal = admission, on_refusal
        self._socket = self._bind(binding)
        self.port: int = self._socket.getHost().port

    def buildProtocol(self, addr: Any) -> Any:
        # Twisted accepts ever more at a time under a flood, and does nothing else meanwhile.
        self._socket.numberAccepts = min(self._socket.numberAccepts, BACKLOG)
        if code := self.admission.refusal(peer_address(addr.host), time.monotonic()):
            self._on_refusal(code)
            return None
        return super().buildProtocol(addr)

    async def close(self) -> None:
        await self._socket.stopListening().asFuture(asyncio.get_running_loop())

    def _bind(self, binding: Binding) -> Any:
        try:
            return reactor.listenTCP(binding.port, self, BACKLOG, binding.address)
        except CannotListenError as error:
            where = endpoint(binding.address, binding.port)
            raise OwnerError(
                f"Cannot listen on {where}: {os.strerror(error.socketError.errno)}. "
                "Check network.address and network.port."
            ) from None
