"""What the indicator and the dashboard say about who is listening."""

import asyncio
import time
from collections.abc import Callable

from dictation.desktop.indicator.parent import Indicator
from dictation.progress import Live

REPORT_SECONDS = 5
DASHBOARD_REPORT_SECONDS = 60


class Display:
    def __init__(self, live: Callable[[], list[str]], lasting: Callable[[], list[str]]) -> None:
        """`lasting` gives the troubles that are shown until they end."""
        self.live, self._lasting = live, lasting
        self.indicator = Indicator()
        self._report, self._reported_at = "", 0.0
        self._dictation = Live()
        self._shown: tuple[list[str], float | None] = [], None

    def show_live(self, dictation: Live) -> None:
        """For the indicator alone: the dashboard never gets the words."""
        self._dictation = dictation
        self.refresh()

    def report(self, trouble: str) -> None:
        self._report, self._reported_at = trouble, time.monotonic()
        self.refresh()
        asyncio.get_running_loop().call_later(REPORT_SECONDS + 0.1, self.refresh)

    def trouble(self, within: float = DASHBOARD_REPORT_SECONDS) -> str:
        return " ".join(self._troubles(within))

    def refresh(self) -> None:
        own = self._dictation
        lines = [
            *self.live(),
            *filter(None, (own.words, own.warning)),
            *self._troubles(REPORT_SECONDS),
        ]
        if (lines, own.level) != self._shown:
            self._shown = lines, own.level
            self.indicator.show(lines, own.level, own.words)

    def _troubles(self, within: float) -> list[str]:
        recent = self._report and time.monotonic() - self._reported_at < within
        return [*self._lasting(), *([self._report] if recent else [])]
