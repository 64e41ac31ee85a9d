"""What Daphne's WebSockets lack: refusals with a body, and a bound on unread output."""

from http import HTTPStatus
from typing import Any

from streams.api.asgi import Message

MOST_UNREAD_BYTES = 2 * 1024 * 1024


class Unread:
    """Counts what is written while the client's buffers are full. Twisted calls it a producer."""

    def __init__(self) -> None:
        self.bytes: int | None = None

    def pauseProducing(self) -> None:
        self.bytes = self.bytes or 0

    def resumeProducing(self) -> None:
        self.bytes = None

    stopProducing = resumeProducing


def reply(socket: Any, message: Message) -> None:
    kind = message["type"].removeprefix("websocket.")
    if socket.state == socket.STATE_CONNECTING:
        _answer_upgrade(socket, kind, message)
    elif socket.state == socket.STATE_OPEN:
        socket.handle_reply(message)
        if socket.unread.bytes is not None:
            socket.unread.bytes += len(message.get("text", ""))
            if socket.unread.bytes > MOST_UNREAD_BYTES:
                socket.dropConnection(abort=True)


def _answer_upgrade(socket: Any, kind: str, message: Message) -> None:
    if kind == "http.response.start":
        status = HTTPStatus(message["status"])
        lines = [f"HTTP/1.1 {status.value} {status.phrase}".encode(), b"Connection: close"]
        lines += [b": ".join(header) for header in message["headers"]]
        socket.transport.write(b"\r\n".join([*lines, b"", b""]))
        return
    socket.transport.unregisterProducer()
    if kind == "http.response.body":
        socket.transport.write(message["body"])
        socket.dropConnection()
        return
    socket.unread = Unread()
    socket.transport.registerProducer(socket.unread, True)
    socket.handle_reply(message)
