"""Carries a continuous source to Hexsite, through whatever drops or refuses on the way."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from devices.bridges.backlog import Backlog
from devices.bridges.client import Client, Result
from devices.bridges.errors import HexError
from devices.bridges.utterances import PAUSE_SECONDS, Cutter, Utterance
from streams.audio.pcm import Samples

IDLE_LOOK_SECONDS = 1
# These refusals pass.
PASSING = ("busy", "unreachable", "unavailable", "idle_timeout", "timeout", "rate_limited")
RETRY_SECONDS = 1
# After a device has run out of bytes, until it has enough for the longest utterance.
REFILL_SECONDS = 20
# These cost the one utterance. Any other refusal, such as a revoked token, ends the bridge.
LOSSES = ("no_result", "cancelled", "local_only", "consent_required")
MAX_TIMEOUTS = 3
# By then the owner is in another window, or another thought.
TOO_LATE_TO_TYPE_SECONDS = 30


@dataclass
class Bridge:
    client: Client
    on_result: Callable[[Result], object]
    say: Callable[[str], object]
    """Hears of trouble, in words for the owner."""

    insert: bool = False
    pause_seconds: float = PAUSE_SECONDS
    """The quiet that ends an utterance."""

    gap_seconds: float = 1
    """So does this long without any audio."""

    patience_seconds: float = 60
    """How long Hexsite may be busy or away, once the source has ended or has to wait."""

    last_loss: str = field(default="", init=False)
    """What was said the last time that speech went without its text."""

    _trouble: str = field(default="", init=False)
    _stopped: threading.Event = field(default_factory=threading.Event, init=False)

    def run(self, source: Iterable[Samples]) -> None:
        """Takes 16 kHz mono samples, and returns when the last have their text."""
        backlog = Backlog(Cutter(self.pause_seconds), self.gap_seconds, self._lose)
        threading.Thread(target=backlog.fill, args=[source], name="source", daemon=True).start()
        utterance = None
        try:
            self._stay_connected()
            while not self._stopped.is_set() and (not backlog.ended or backlog.seconds):
                if utterance := backlog.take(IDLE_LOOK_SECONDS):
                    self._deliver(utterance, backlog)
                    utterance = None
                else:
                    self._stay_connected()
        finally:
            backlog.end()
            if left := backlog.seconds + (utterance.seconds if utterance else 0):
                self._lose(f"Dropped {left:.0f} s of speech that had no text yet.")
        if backlog.failure:
            raise backlog.failure

    def stop(self) -> None:
        """From another thread."""
        self._stopped.set()

    def _stay_connected(self) -> None:
        try:
            self.client.keep_connected()
        except HexError as error:
            self._tolerate(error)
        else:
            self._recover()

    def _deliver(self, utterance: Utterance, backlog: Backlog) -> None:
        may_type, waiting_since, timeouts = self.insert, time.monotonic(), 0
        while not self._stopped.is_set():
            fresh = time.monotonic() - utterance.last_grown < TOO_LATE_TO_TYPE_SECONDS
            started = False
            try:
                self.client.start(insert=may_type and fresh)
                started = True
                for piece in backlog.follow(utterance):
                    self.client.send(piece)
                # If the answer is lost, the text may have been typed all the same.
                may_type = False
                result = self.client.end()
            except HexError as error:
                if may_type and error.code in ("no_target", "permission_denied"):
                    self.say(f"Not typed. {error}")
                    may_type = False
                    continue
                timeouts += error.code == "timeout"
                if error.code in LOSSES or timeouts == MAX_TIMEOUTS:
                    self._lose(f"No text for {utterance.seconds:.0f} s of sound. {error}")
                    return
                if backlog.is_live:
                    waiting_since = time.monotonic()
                if time.monotonic() - waiting_since > self.patience_seconds:
                    raise
                self._tolerate(error)
                out_of_bytes = started and error.code == "rate_limited"
                self._stopped.wait(REFILL_SECONDS if out_of_bytes else RETRY_SECONDS)
            else:
                self._recover()
                self.on_result(result)
                return

    def _lose(self, message: str) -> None:
        self.last_loss = message
        self.say(message)

    def _tolerate(self, error: HexError) -> None:
        if error.code not in PASSING:
            raise error
        if error.code != self._trouble:
            self._trouble = error.code
            self.say(f"{error} Holding the audio and trying again.")

    def _recover(self) -> None:
        if self._trouble == "unreachable":
            self.say("Connected.")
        self._trouble = ""
