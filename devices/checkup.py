"""Tests the device API from outside, as a bridge would use it."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException

from common.addresses import LOOPBACK
from devices.bridges.client import Client
from devices.bridges.errors import HexError
from devices.bridges.target import ANSWER_SECONDS, Target
from streams.audio import pcm
from streams.engine.models import proof
from streams.engine.vocabulary import Vocabulary

PARTIAL_SECONDS = 30
QUIET_SECONDS = 0.25
RESTART = "Restart Hexsite, and read what it prints."
SMALLER = "Try a smaller model on the Models page."
REBUILD = "Remove the model and download it again, or choose another on the Models page."
REMEDIES = {"busy": "Wait for one to end, or disconnect it on the Developer page."}


@dataclass(frozen=True)
class Step:
    title: str
    passed: bool
    ms: int
    note: str


class Checkup:
    def __init__(
        self, port: int, token: str, partials: bool, vocabulary: Vocabulary, remedy: str
    ) -> None:
        """`remedy` is the server's own advice on its model, where it has any."""
        self._remedy = remedy
        self._expected = vocabulary.rewrite(proof.SENTENCE)
        self._port, self._expects_partials = port, partials
        self._partials: list[str] = []
        # The sentence is English. Whisper would translate it into the owner's language.
        self._client = Client(Target(token, port=port), self._partials.append, language="en")

    def run(self) -> Iterator[Step]:
        """Stops at the first step that fails."""
        steps: list[tuple[str, Callable[[], str | None], str]] = [
            ("Connect", self._client.keep_connected, "Check that no firewall blocks 127.0.0.1."),
            ("A wrong token is refused", self._try_wrong_token, RESTART),
            ("Start a session", self._client.start, self._remedy or RESTART),
            ("Stream the test sentence", self._stream, RESTART),
            ("Get a partial", self._get_partial, "Try again when the computer is less busy."),
            ("Get the final text", self._get_final, self._remedy or SMALLER),
            ("The text matches", self._compare, self._remedy or REBUILD),
        ]
        with self._client:
            for title, action, remedy in steps:
                began = time.monotonic()
                try:
                    passed, note = True, action() or ""
                except HexError as error:
                    passed, note = False, f"{error} {REMEDIES.get(error.code, remedy)}"
                yield Step(title, passed, round((time.monotonic() - began) * 1000), note)
                if not passed:
                    return

    def _try_wrong_token(self) -> None:
        # A client sends no token that the server doesn't know, so this goes past it.
        http = HTTPConnection(LOOPBACK, self._port, ANSWER_SECONDS)
        with closing(http), suppress(OSError, HTTPException):
            http.request("GET", "/v1/audio", headers={"Authorization": "Bearer wrong"})
            if http.getresponse().status == 401:
                return
        raise HexError("", "The server did not answer 401.")

    def _stream(self) -> None:
        self._client.send(pcm.to_s16le(proof.audio()))

    def _get_partial(self) -> str:
        if not self._expects_partials:
            return "Not needed: this model gives no partials on this computer."
        deadline = time.monotonic() + PARTIAL_SECONDS
        quiet_due = time.monotonic() + QUIET_SECONDS
        while not self._partials:
            if time.monotonic() > deadline:
                raise HexError("", f"None came within {PARTIAL_SECONDS} s.")
            self._client.poll(0.01)
            if time.monotonic() >= quiet_due:
                # A busy model skips running text. As from a microphone, quiet follows the
                # sentence, which ends it, and its text then gets a turn like anyone's.
                self._client.send(bytes(2 * pcm.from_seconds(QUIET_SECONDS)))
                quiet_due += QUIET_SECONDS
        return f"“{self._partials[-1]}”"

    def _get_final(self) -> str:
        self._text = self._client.end().text
        return f"“{self._text}”"

    def _compare(self) -> None:
        if proof.letters(self._text) != proof.letters(self._expected):
            raise HexError("", f"It should be “{self._expected}”")
