"""The indicator's process where it can have no window: one notification, kept up to date.

Each line of stdin is JSON: the lines to show.
"""

import html
import json
import sys
from typing import Any

from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

SERVICE = "org.freedesktop.Notifications"
NOTIFICATIONS = DBusAddress("/org/freedesktop/Notifications", SERVICE, SERVICE)
ANSWER_SECONDS = 10
# Only a critical one stays on screen, and shows under Do Not Disturb.
HINTS = {"urgency": ("y", 2), "transient": ("b", True), "suppress-sound": ("b", True)}
NEVER_EXPIRES = 0


class Notification:
    def __init__(self, bus: DBusConnection) -> None:
        self._bus = bus
        self._markup = "body-markup" in self._call("GetCapabilities")[0]
        self._id = 0
        self._lines: list[str] = []

    def show(self, lines: list[str]) -> None:
        if lines == self._lines:
            return
        self._lines = lines
        if not lines:
            self._call("CloseNotification", "u", self._id)
            self._id = 0
            return
        body = "\n".join(lines[1:])
        (self._id,) = self._call(
            "Notify",
            "susssasa{sv}i",
            *("Hexsite", self._id, "audio-input-microphone", lines[0]),
            html.escape(body, quote=False) if self._markup else body,
            *([], HINTS, NEVER_EXPIRES),
        )

    def _call(self, method: str, signature: str | None = None, *arguments: object) -> Any:
        message = new_method_call(NOTIFICATIONS, method, signature, arguments)
        return unwrap_msg(self._bus.send_and_get_reply(message, timeout=ANSWER_SECONDS))


def main() -> None:
    with open_dbus_connection() as bus:
        notification = Notification(bus)
        print("ready", flush=True)
        try:
            for line in sys.stdin.buffer:
                notification.show(json.loads(line)[0])
        finally:
            # It would outlast us, and go on saying that the microphone is on.
            notification.show([])


if __name__ == "__main__":
    main()
