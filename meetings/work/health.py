"""What a meeting's warnings say about a track. It does no I/O, and is told the time in seconds."""

from common import wording

SILENCE_WARNING_SECONDS = 10
# Some headsets give digital silence whenever nobody speaks, so a short one is not remembered.
SILENCE_KEPT_SECONDS = 30
MAX_SPANS = 5


class TrackHealth:
    """A fault is a `trouble` while it lasts, and part of the `history` once it is over."""

    def __init__(self, name: str, *, expects_sound: bool, routed: bool = False) -> None:
        """A `routed` input, such as a loopback device, may fall silent once it has sounded."""
        self.name, self._expects_sound, self._routed = name, expects_sound, routed
        self.loss: tuple[float, str] | None = None
        """Since when it is missing, and why."""

        self.recorded = False
        self._sounded = False
        self._silence: tuple[float, float] | None = None
        self._gaps: list[tuple[float, float]] = []
        self._silences: list[tuple[float, float]] = []

    def hear(self, now: float, *, silent: bool) -> None:
        if self.loss:
            self._gaps.append((self.loss[0], now))
        self.loss, self.recorded = None, True
        if not silent:
            self._sounded = True
            self._end_silence()
        elif self._expects_sound or (self._routed and not self._sounded):
            self._silence = self._silence[0] if self._silence else now, now

    def lose(self, now: float, reason: str) -> None:
        self._end_silence()
        self.loss = self.loss or (now if self.recorded else 0, reason)

    def end(self) -> None:
        self._end_silence(SILENCE_KEPT_SECONDS if self._sounded else SILENCE_WARNING_SECONDS)

    def trouble(self) -> str | None:
        if self.loss:
            lost_at, reason = self.loss
            what = f"was lost at {clock(lost_at)}" if self.recorded else "could not be recorded"
            return f"{self.name} {what}. {reason}"
        if self._silence and self._silence[1] - self._silence[0] >= SILENCE_WARNING_SECONDS:
            since = clock(self._silence[0])
            cause = "The call may be playing elsewhere." if self._routed else "It may be muted."
            return f"{self.name} has given only silence since {since}. {cause}"
        return None

    def history(self) -> list[str]:
        spans = {"was lost": self._gaps, "gave only silence": self._silences}
        return [f"{self.name} {what} {_list(when)}." for what, when in spans.items() if when]

    def _end_silence(self, shortest: float = SILENCE_KEPT_SECONDS) -> None:
        if self._silence and self._silence[1] - self._silence[0] >= shortest:
            self._silences.append(self._silence)
        self._silence = None


class Pauses:
    """Told among the warnings, so that whoever gets the transcript knows of its gaps."""

    def __init__(self) -> None:
        self.since: float | None = None
        self._past: list[tuple[float, float]] = []

    def begin(self, now: float) -> None:
        self.since = now

    def end(self, now: float) -> None:
        if self.since is not None:
            self._past.append((self.since, now))
        self.since = None

    def history(self) -> list[str]:
        # In the past tense, which stays true if the program is killed during a pause.
        spans = [_list(self._past)] if self._past else []
        begun = [] if self.since is None else [f"at {clock(self.since)}"]
        return [f"The recording was paused {when}." for when in spans + begun]


def clock(seconds: float) -> str:
    return wording.clock(round(seconds * 1000))


def _list(spans: list[tuple[float, float]]) -> str:
    listed = ", ".join(f"from {clock(start)} to {clock(end)}" for start, end in spans[:MAX_SPANS])
    return listed + (f", and later ({len(spans)} times in all)" if spans[MAX_SPANS:] else "")
