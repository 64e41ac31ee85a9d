"""Daphne with a start and an end, which it has no events for.

At the end, lasting replies get a moment for their last words, such as a stream's `hex-quitting`.
"""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import partial
from typing import Any

from daphne.server import Server as Daphne
from daphne.server import twisted_loop
from twisted.internet import reactor as installed_reactor
from twisted.internet import tcp
from twisted.internet.defer import Deferred
from twisted.internet.error import CannotListenError

from common.addresses import LOOPBACK
from common.errors import OwnerError
from common.http.asgi import Application, Message, Scope
from devices.network.network import Listen
from hexsite.server import local_tls, network, sockets
from hexsite.server.connections import Request

reactor: Any = installed_reactor
# Twisted's timers follow the wall clock, and would all stop while it makes up for a step back.
reactor.seconds = time.monotonic

LAST_WORDS_SECONDS = 1.0
# Room for a whole session in one frame, so that such a client hears `bad_frame`.
LARGEST_FRAME = 4 * 1024 * 1024

Lifespan = Callable[[int, Listen], AbstractAsyncContextManager[None]]


class Server(Daphne):  # type: ignore[misc]
    def __init__(self, application: Application, port: int, lifespan: Lifespan) -> None:
        super().__init__(
            application,
            endpoints=["unused"],
            ready_callable=self._begin,
            server_name="hexsite",
            verbosity=0,
            # Real clients never answer pings, and stay connected for days.
            ping_interval=math.inf,
            websocket_timeout=-1,
            websocket_max_message_size=LARGEST_FRAME,
            websocket_max_frame_size=LARGEST_FRAME,
        )
        self.endpoints: list[str] = []
        self._port = port
        self._lifespan = lifespan
        self._running = AsyncExitStack()

    def serve(self) -> None:
        """Blocks until Ctrl-C or SIGTERM."""
        self.run()
        self._starting.result()

    def create_application(self, protocol: Any, scope: Scope) -> Any:
        scope["local"] = isinstance(protocol.transport, tcp.Server | local_tls.Connection)
        if not scope["local"]:
            scope["link"] = protocol.transport
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: Message) -> None:
        if message["type"].startswith("websocket.") and protocol in self.connections:
            sockets.reply(protocol, message)
            return
        await super().handle_reply(protocol, message)
        # Daphne would buffer without end for a client that doesn't read.
        lasting = message.get("more_body") and isinstance(protocol, Request)
        if lasting and not protocol.finished and protocol.channel:
            await protocol.channel.writable.wait()

    def kill_all_applications(self) -> Deferred[None]:
        return Deferred.fromFuture(twisted_loop.create_task(self._end()))

    def _begin(self) -> None:
        # A client that was cut off may never answer the closing frame.
        # This call would also undo Daphne's leaving `Origin: null` for the gate to refuse.
        self.ws_factory.setProtocolOptions(closeHandshakeTimeout=0.3, allowNullOrigin=True)
        self._starting = twisted_loop.create_task(self._start())

    async def _start(self) -> None:
        try:
            listener = self._listen()
            # Bound first, so that a taken port costs nothing; answered once everything is up.
            listener.stopReading()
            lifespan = self._lifespan(listener.getHost().port, partial(network.Listener, self))
            await self._running.enter_async_context(lifespan)
            listener.startReading()
        except Exception:
            self.stop()
            raise

    def _listen(self) -> Any:
        try:
            return reactor.listenTCP(self._port, local_tls.Listener(self), 256, LOOPBACK)
        except CannotListenError as error:
            reason = error.socketError.strerror.rstrip(".")
            raise OwnerError(
                f"Cannot listen on port {self._port}: {reason}. Pick another with --port."
            ) from None

    async def _end(self) -> None:
        await asyncio.wait([self._starting])
        try:
            await self._running.aclose()
        finally:
            answering = [
                task
                for details in self.connections.values()
                if (task := details.get("application_instance")) and not task.done()
            ]
            if answering:
                await asyncio.wait(answering, timeout=LAST_WORDS_SECONDS)
            for task in answering:
                task.cancel()
            # Twisted sends what was written on its next turn, and would now stop before that.
            await asyncio.sleep(0.05)
