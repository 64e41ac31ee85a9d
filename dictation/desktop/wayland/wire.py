"""Enough of Wayland's wire format to read the keyboard layout and use the clipboard."""

import sys

assert sys.platform != "win32"

import os
import socket
import struct
from collections import deque
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from dictation.desktop.interface import DesktopError

DISPLAY, SYNC, GET_REGISTRY, BIND = 1, 0, 1, 0
ANSWER_SECONDS = 10
MAX_FDS = 28
NO_COMPOSITOR = "The Wayland compositor does not answer."

Handler = Callable[[int, bytes], object]
"""Gets an event's number and its arguments."""


class WaylandSocket:
    def __init__(self, path: Path | None = None) -> None:
        self.handlers: dict[int, Handler] = {}
        self.fds: deque[int] = deque()
        """An event that carries a file descriptor takes the first of these."""

        self.globals: dict[str, int] = {}
        self._ids, self._received = count(DISPLAY + 1), b""
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(ANSWER_SECONDS)
        folder, name = os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("WAYLAND_DISPLAY", "")
        try:
            self._socket.connect(str(path or Path(folder, name)))
            self._registry = self.new(self._announced)
            self.send(DISPLAY, GET_REGISTRY, self._registry)
            self.sync()
        except (OSError, DesktopError):
            self.close()
            raise DesktopError(NO_COMPOSITOR) from None

    def new(self, handler: Handler | None = None) -> int:
        """The number for an object. It must be used in a request before the next is taken."""
        number = next(self._ids)
        if handler:
            self.handlers[number] = handler
        return number

    def bind(self, interface: str, version: int = 1, handler: Handler | None = None) -> int:
        if interface not in self.globals:
            raise DesktopError(f"The Wayland compositor lacks {interface}.")
        number = self.new(handler)
        self.send(self._registry, BIND, self.globals[interface], interface, version, number)
        return number

    def send(self, to: int, request: int, *arguments: int | str, fds: Sequence[int] = ()) -> None:
        body = b"".join(map(_packed, arguments))
        header = struct.pack("II", to, (8 + len(body)) << 16 | request)
        try:
            socket.send_fds(self._socket, [header + body], fds)
        except OSError:
            raise DesktopError(NO_COMPOSITOR) from None

    def ask_when_done(self, done: Callable[[], object]) -> None:
        """Calls `done` once the compositor has answered all that was sent."""
        number = self.new(lambda *_: (self.handlers.pop(number), done()))
        self.send(DISPLAY, SYNC, number)

    def sync(self) -> None:
        done: list[bool] = []
        self.ask_when_done(lambda: done.append(True))
        while not done:
            self.receive()

    def receive(self) -> None:
        try:
            data, fds, _, _ = socket.recv_fds(self._socket, 65536, MAX_FDS)
        except OSError:
            data = b""
        if not data:
            raise DesktopError(NO_COMPOSITOR)
        for fd in fds:
            # Or a child process would hold a pipe open, and its reader would wait for ever.
            os.set_inheritable(fd, False)
        self.fds += fds
        self._received += data
        while len(self._received) >= 8:
            sender, word = struct.unpack_from("II", self._received)
            if (size := word >> 16) > len(self._received):
                break
            body, self._received = self._received[8:size], self._received[size:]
            if handler := self.handlers.get(sender):
                handler(word & 0xFFFF, body)

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()
        while self.fds:
            os.close(self.fds.pop())

    def _announced(self, event: int, body: bytes) -> None:
        if event == 0:
            self.globals.setdefault(string_in(body[4:]), number_in(body))


def number_in(body: bytes) -> int:
    return int(struct.unpack_from("I", body)[0])


def string_in(body: bytes) -> str:
    return body[4 : 3 + number_in(body)].decode(errors="replace")


def _packed(argument: int | str) -> bytes:
    if isinstance(argument, int):
        return struct.pack("I", argument)
    text = argument.encode() + b"\0"
    return struct.pack("I", len(text)) + text + bytes(-len(text) % 4)
