"""TLS beside plain HTTP on 127.0.0.1, for clients that check who they talk to.

`common/identity.py` says how they do.
"""

from typing import Any

from twisted.internet import ssl
from twisted.protocols.tls import TLSMemoryBIOFactory, TLSMemoryBIOProtocol

from common import identity
from common.http.asgi import Receive, Scope, Send, header, is_from_a_program, respond
from common.http.replies import empty_reply, json_reply
from devices import runtime
from devices.network import certificate
from hexsite.server.connections import Channel, Factory
from hexsite.server.network import tls_options

# No HTTP request begins with this byte.
HANDSHAKE = b"\x16"

# The key never leaves memory, so a fingerprint is worthless once its server has ended.
IDENTITY = certificate.make()
FINGERPRINT = IDENTITY.fingerprint


class Connection(TLSMemoryBIOProtocol):
    def makeConnection(self, transport: Any) -> None:
        # A reply would wait for the end of the handshake to be acknowledged.
        transport.setTcpNoDelay(True)
        super().makeConnection(transport)  # type: ignore[no-untyped-call]


class PlainOrTls(Channel):
    factory: "Listener"
    transport: Any
    _begun = False

    def dataReceived(self, data: bytes) -> None:
        if self._begun or not data.startswith(HANDSHAKE):
            self._begun = True
            super().dataReceived(data)
            return
        self.setTimeout(None)  # type: ignore[no-untyped-call]
        self.transport.unregisterProducer()
        self.transport.protocol = self.factory.tls.buildProtocol(self.transport.getPeer())
        self.transport.protocol.makeConnection(self.transport)
        self.transport.protocol.dataReceived(data)


class Listener(Factory):
    protocol = PlainOrTls

    def __init__(self, server: Any) -> None:
        super().__init__(server)
        # 1.3 sends tickets after the handshake. A Python client that reads them on one thread
        # while it writes on another can lose the connection.
        options = tls_options(IDENTITY, lowerMaximumSecurityTo=ssl.TLSVersion.TLSv1_2)
        requests: Any = Factory(server)
        self.tls = TLSMemoryBIOFactory(options, False, requests)
        self.tls.protocol = Connection


def asks_for_proof(scope: Scope) -> bool:
    """Without the header, the route is as unknown as any other."""
    is_route = (scope.get("method"), scope["path"]) == ("GET", identity.PATH)
    return is_route and is_from_a_program(scope) and bool(header(scope, identity.HEADER))


async def prove(scope: Scope, receive: Receive, send: Send) -> None:
    access, token_id = runtime.current(), header(scope, identity.HEADER) or ""
    await access.speech.database.catch_up_on_rules()
    if access.keyring.outdated:
        await respond(scope, send, empty_reply(503))
        return
    proofs = {identity.token_id(h): identity.proof(h, FINGERPRINT) for h in access.keyring.hashes}
    if token_id not in proofs:
        access.activity.note_refusal("(no valid token)", identity.PATH, "unauthorized")
    reply = json_reply({"fingerprint": FINGERPRINT, "proof": proofs.get(token_id)})
    await respond(scope, send, reply)
