"""A client of `/v1/audio` for hardware makers.

with Client() as hex:
    print(hex.transcribe(s16le_at_16_khz).text)
"""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Self

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from devices.bridges.errors import HexError
from devices.bridges.target import ANSWER_SECONDS, Target, refusal_in

MAX_SECONDS = 120
FRAME_BYTES = 32_000
# The server gives up on a result sooner, unless a slow computer is still making progress.
RESULT_SECONDS = 180


@dataclass(frozen=True)
class Result:
    text: str
    delivered: bool
    """Whether all of it was typed."""


class Client:
    """Connects when it has to. A method that fails raises HexError, and that ends the session."""

    def __init__(
        self,
        target: Target | None = None,
        on_partial: Callable[[str], object] = lambda text: None,
        *,
        language: str | None = None,
        style: str | None = None,
    ) -> None:
        """Without a `language`, speech is read in the one that Hexsite is set to.

        Without a `style`, such as "prose", the text is what the model heard.
        """
        self.language, self.style = language, style
        self.target = target or Target.find()
        self._on_partial = on_partial
        self._socket: ClientConnection | None = None
        self._sending = False
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def transcribe(self, audio: bytes, *, insert: bool = False) -> Result:
        """One whole session, of up to two minutes."""
        self.start(insert=insert)
        self.send(audio)
        return self.end()

    def start(self, *, insert: bool = False) -> None:
        """With `insert`, the text is typed into the window that is in front now."""
        request = {"max_seconds": MAX_SECONDS, "deliver": "insert" if insert else "none"}
        if self.language:
            request["language"] = self.language
        if self.style:
            request["style"] = self.style
        self.keep_connected()
        with self._connected() as socket:
            socket.send(json.dumps({"op": "start", "concurrent": True, **request}))
            self._answer(socket, ANSWER_SECONDS)
        self._sending = True

    def send(self, audio: bytes) -> None:
        """Whole samples of s16le, mono, at 16 kHz. Send some at least every 10 s."""
        with self._connected() as socket:
            for start in range(0, len(audio), FRAME_BYTES):
                socket.send(audio[start : start + FRAME_BYTES])
                self.poll()

    def poll(self, seconds: float = 0) -> None:
        """Hears partials and errors, until none has come for that long."""
        with self._connected() as socket, suppress(TimeoutError):
            self._answer(socket, seconds)

    def end(self) -> Result:
        with self._connected() as socket:
            socket.send('{"op": "end"}')
            final = self._answer(socket, RESULT_SECONDS)
        self._sending = False
        return Result(final["text"], final["delivered"])

    def keep_connected(self) -> None:
        """Call it between sessions, to be seen by the owner and to learn of a revocation."""
        if self._socket:
            with suppress(HexError):
                self.poll()
        with self._connected():
            pass

    def capabilities(self) -> Any:
        return self.target.request("GET", "/v1/capabilities")

    def close(self) -> None:
        """Cancels the session, if there is one."""
        self._socket, self._sending = None, False
        self._resources.close()

    @contextmanager
    def _connected(self) -> Iterator[ClientConnection]:
        try:
            self._socket = self._socket or self._open()
            yield self._socket
        except InvalidStatus as refused:
            raise refusal_in(bytes(refused.response.body)) from None
        except (OSError, WebSocketException):
            self.close()
            raise HexError("unreachable", "The connection to Hexsite was lost.") from None
        except HexError:
            # Audio that is under way would bring more errors, which would pass for new ones.
            if self._sending:
                self.close()
            raise

    def _open(self) -> ClientConnection:
        connection, name = self.target.connect()
        connection.settimeout(None)
        # The socket has its TLS already.
        opening = connect(
            f"ws://{name}/v1/audio",
            sock=connection,
            additional_headers={"Authorization": f"Bearer {self.target.token}"},
            compression=None,
            close_timeout=1,
            max_queue=None,
        )
        return self._resources.enter_context(opening)

    def _answer(self, socket: ClientConnection, seconds: float) -> Any:
        """The next event but a partial."""
        while True:
            event = json.loads(socket.recv(seconds))
            if event["type"] == "partial":
                self._on_partial(event["text"])
            elif event["type"] == "cancelled":
                raise HexError("cancelled", "The owner stopped this session.")
            elif event["type"] != "error":
                return event
            else:
                raise HexError(event["error"]["code"], event["error"]["message"])
