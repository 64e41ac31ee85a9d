"""GNOME's clipboard, through Mutter, since its portal has none before GNOME 45."""

import sys

assert sys.platform != "win32"

from jeepney import DBusAddress

from dictation.desktop.wayland.clipboard import Contents, WaylandClipboard
from dictation.desktop.wayland.portal import Bus, Options

MUTTER = "org.gnome.Mutter.RemoteDesktop"
OWN_COPY_SECONDS = 3


class GnomeClipboard(WaylandClipboard):
    """Its session is never started, so it can neither press keys nor see the screen."""

    def __init__(self) -> None:
        super().__init__()
        self._bus: Bus | None = None
        self._media_types: list[str] = []
        self._offered: Contents = {}

    def offer(self, contents: Contents) -> None:
        bus = self._connect()
        bus.catch_up()
        self._offered = self.ours = contents
        bus.call(self._session, "SetSelection", "a{sv}", {"mime-types": ("as", list(contents))})

    def media_types(self) -> list[str]:
        self._connect().catch_up()
        return self._media_types

    def open(self, media_type: str) -> int:
        (pipe,) = self._connect().call(self._session, "SelectionRead", "s", media_type)
        return int(pipe.to_raw_fd())

    def settle(self) -> None:
        """GNOME takes a copy of every text, in case its owner quits."""
        self.text_read.wait(OWN_COPY_SECONDS)

    def close(self) -> None:
        if self._bus:
            self._bus.close()

    def _connect(self) -> Bus:
        if self._bus and not self._bus.closed.done():
            return self._bus
        bus, self.ours, self._media_types = Bus(), None, []
        try:
            mutter = DBusAddress("/org/gnome/Mutter/RemoteDesktop", MUTTER, MUTTER)
            (path,) = bus.call(mutter, "CreateSession")
            self._session = DBusAddress(path, MUTTER, f"{MUTTER}.Session")
            bus.listen(self._session, "Closed", bus.close)
            bus.listen(self._session, "SelectionOwnerChanged", self._changed)
            bus.listen(self._session, "SelectionTransfer", lambda *asked: self._send(bus, *asked))
            bus.call(self._session, "EnableClipboard", "a{sv}", {})
        except BaseException:
            bus.close()
            raise
        self._bus = bus
        return bus

    def _changed(self, options: Options) -> None:
        signature, listed = options.get("mime-types", ("as", []))
        self._media_types = listed[0] if signature == "(as)" else listed
        self.ours = self._offered if options.get("session-is-owner", ("b", False))[1] else None

    def _send(self, bus: Bus, media_type: str, serial: int) -> None:
        (pipe,) = bus.call(self._session, "SelectionWrite", "u", serial)
        whole = self.hand_over(media_type, pipe.to_raw_fd())
        bus.call(self._session, "SelectionWriteDone", "ub", serial, whole)
