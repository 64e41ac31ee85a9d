from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from common.http.asgi import Receive, Scope, Send
from common.http.replies import Json, dumps
from common.tasks import spawn


class AudioSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    """A Channels consumer that keeps up with audio.

    Channels sends each message through a shared thread to close database connections, and takes
    several turns of the event loop for it, so a burst would pile up in memory. Nor does the
    closing wait for that thread, so a client that reconnects finds its place free.
    """

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope, self.base_send = scope, send
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)
        finally:
            self.left()

    def left(self) -> None:
        """Called however the socket ends."""

    def tell(self, event: Json) -> None:
        """Tasks start in the order they were made, so events keep theirs."""
        spawn(self.send(text_data=dumps(event)))
