"""The clipboard of KDE, Sway and Hyprland, through the protocol that clipboard managers use."""

import sys

assert sys.platform != "win32"

import os
import select
import threading
from contextlib import suppress
from functools import partial

from dictation.desktop.interface import DesktopError
from dictation.desktop.wayland.clipboard import Contents, WaylandClipboard
from dictation.desktop.wayland.wire import (
    ANSWER_SECONDS,
    NO_COMPOSITOR,
    WaylandSocket,
    number_in,
    string_in,
)

# The two differ only in name.
STANDARD, OLDER = "ext_data_control_manager_v1", "zwlr_data_control_manager_v1"
CREATE_SOURCE, GET_DEVICE, SET_SELECTION, OFFER, RECEIVE, DESTROY = 0, 1, 0, 0, 0, 1
NEW_OFFER, SELECTION, SEND = 0, 1, 0
CLOSE_SECONDS = 1


class DataControlClipboard(WaylandClipboard):
    def __init__(self) -> None:
        super().__init__()
        self._wayland: WaylandSocket | None = None
        self._offers: dict[int, list[str]] = {}
        self._selection = self._source = 0
        self._lock = threading.Lock()

    def offer(self, contents: Contents) -> None:
        wayland = self._connect()
        with self._lock:
            self.ours, self._source = contents, (source := wayland.new())
            wayland.handlers[source] = partial(self._on_source, wayland, source)
            wayland.send(self._manager, CREATE_SOURCE, source)
            for media_type in contents:
                wayland.send(source, OFFER, media_type)
            wayland.send(self._device, SET_SELECTION, source)
        self._catch_up(wayland)

    def media_types(self) -> list[str]:
        self._catch_up(self._connect())
        return self._offers.get(self._selection, [])

    def open(self, media_type: str) -> int:
        wayland = self._connect()
        with self._lock:
            if not self._selection:
                raise DesktopError("The clipboard is empty.")
            reading, writing = os.pipe()
            try:
                wayland.send(self._selection, RECEIVE, media_type, fds=[writing])
            finally:
                os.close(writing)
        return reading

    def close(self) -> None:
        self._wayland = None

    def _connect(self) -> WaylandSocket:
        if wayland := self._wayland:
            return wayland
        wayland, self.ours, self._selection = WaylandSocket(), None, 0
        try:
            seat = wayland.bind("wl_seat")
            self._manager = wayland.bind(STANDARD if STANDARD in wayland.globals else OLDER)
            self._device = wayland.new(partial(self._on_device, wayland))
            wayland.send(self._manager, GET_DEVICE, self._device, seat)
        except DesktopError:
            wayland.close()
            raise
        self._wayland = wayland
        threading.Thread(target=self._serve, args=[wayland], name="clipboard", daemon=True).start()
        return wayland

    def _catch_up(self, wayland: WaylandSocket) -> None:
        with self._lock:
            wayland.ask_when_done((done := threading.Event()).set)
        if not done.wait(ANSWER_SECONDS):
            raise DesktopError(NO_COMPOSITOR)

    def _serve(self, wayland: WaylandSocket) -> None:
        poll = select.poll()
        poll.register(wayland, select.POLLIN)
        with suppress(DesktopError):
            while self._wayland is wayland:
                if poll.poll(CLOSE_SECONDS * 1000):
                    with self._lock:
                        wayland.receive()
        if self._wayland is wayland:
            self._wayland = None
        wayland.close()

    def _on_device(self, wayland: WaylandSocket, event: int, body: bytes) -> None:
        if event == NEW_OFFER:
            listed = self._offers[number_in(body)] = []
            wayland.handlers[number_in(body)] = lambda _, name: listed.append(string_in(name))
        elif event == SELECTION:
            if self._offers.pop(self._selection, None) is not None:
                wayland.send(self._selection, DESTROY)
            self._selection = number_in(body)

    def _on_source(self, wayland: WaylandSocket, source: int, event: int, body: bytes) -> None:
        if event == SEND:
            self.hand_over(string_in(body), wayland.fds.popleft())
            return
        del wayland.handlers[source]
        wayland.send(source, DESTROY)
        if source == self._source:
            self.ours = None
