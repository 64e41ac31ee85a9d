"""The owner's permission to press keys, from the RemoteDesktop portal."""

import logging
import threading
from contextlib import suppress
from pathlib import Path

from common.files import write_private
from dictation.desktop.interface import DesktopError, Problem
from dictation.desktop.wayland.portal import Options, Portal, PortalError, RefusedError, at

logger = logging.getLogger(__name__)

INTERFACE = "RemoteDesktop"
KEYBOARD, UNTIL_REVOKED, TOKENS_SINCE = 1, 2, 2
RESTORE_SECONDS = 3
ASK_AGAIN = "Run `hex dictate again` or restart Hexsite, and allow remote interaction when asked."

UNANSWERED = Problem(
    "The desktop is asking whether Hexsite may type.",
    "Allow remote interaction in its Remote Desktop dialog.",
)
REFUSED = Problem("The desktop's permission to type was not given.", ASK_AGAIN)
ENDED = Problem(
    "The desktop ended its permission to type.", "Your next dictation asks for it again."
)
NOT_ASKED = Problem(
    "The desktop has not yet been asked for permission to type.",
    "Run `hex start`, or dictate once.",
)
NO_PORTAL = "Install xdg-desktop-portal and your desktop's own portal, and log in again."


class RemoteDesktop:
    """The asking has a thread of its own, since a dialog may stay open for hours.

    GNOME ends the session when the screen locks, and the next dictation renews it. Plasma 5
    grants it without a dialog.
    """

    def __init__(self, token_file: Path) -> None:
        self._token_file = token_file
        self._problem: Problem | None = NOT_ASKED
        self._session = ""
        self._portal: Portal | None = None
        self._answered = threading.Event()

    def problem(self) -> Problem | None:
        if problem := self._problem:
            return problem
        return None if self._portal and not self._portal.closed.done() else ENDED

    def ask(self) -> None:
        """Waits only as long as an answer takes that needs no dialog."""
        if self.problem() not in (None, UNANSWERED):
            self._problem = UNANSWERED
            self._answered.clear()
            threading.Thread(target=self._open, name="permission", daemon=True).start()
            self._answered.wait(RESTORE_SECONDS)

    def require(self, may_ask: bool) -> None:
        """Raises DesktopError unless keys can be pressed. A refusal is not asked about again."""
        if self._problem is not REFUSED and (may_ask or self._token()):
            self.ask()
        if problem := self.problem():
            raise DesktopError(f"{problem.what} {problem.remedy}")

    def key(self, method: str, key: int, down: bool) -> None:
        if not (portal := self._portal) or portal.closed.done():
            raise DesktopError(ENDED.what)
        portal.call(at(INTERFACE), method, "oa{sv}iu", self._session, {}, key, int(down))

    def close(self) -> None:
        if self._portal:
            self._portal.close()

    def _open(self) -> None:
        try:
            self._portal = Portal()
            self._problem = None if self._start(self._portal) else REFUSED
        except PortalError as error:
            self._problem = Problem(str(error), NO_PORTAL)
        if self._problem:
            self.close()
        self._answered.set()

    def _start(self, portal: Portal) -> bool:
        portal.register()
        if not (version := portal.version(INTERFACE)):
            raise PortalError("This desktop has no RemoteDesktop portal to type through.")
        options: Options = {"types": ("u", KEYBOARD)}
        if version >= TOKENS_SINCE:
            options["persist_mode"] = "u", UNTIL_REVOKED
            if token := self._token():
                options["restore_token"] = "s", token
        self._session = portal.session(INTERFACE)
        # A token works only once.
        self._keep("")
        try:
            portal.request(INTERFACE, "SelectDevices", "o", self._session, **options)
        except PortalError:
            # The portal refuses a damaged token, where it would only ignore an old one.
            if not options.pop("restore_token", None):
                raise
            portal.request(INTERFACE, "SelectDevices", "o", self._session, **options)
        try:
            granted = portal.request(INTERFACE, "Start", "os", self._session, "")
        except RefusedError:
            return False
        if given := bool(granted.get("devices", 0) & KEYBOARD):
            self._keep(granted.get("restore_token", ""))
        return given

    def _token(self) -> str:
        with suppress(OSError, ValueError):
            return self._token_file.read_text().strip()
        return ""

    def _keep(self, token: str) -> None:
        try:
            if token:
                write_private(self._token_file, token.encode())
            else:
                self._token_file.unlink(missing_ok=True)
        except OSError as error:
            logger.warning("The permission to type could not be kept: %s", error)
