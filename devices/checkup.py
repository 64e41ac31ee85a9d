"""Tests the device API from outside, as a bridge would use it."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from streams.audio import pcm
from streams.engine.models import proof

PARTIAL_SECONDS = 9
FINAL_SECONDS = 35
FRAME_BYTES = 16_000
RESTART = "Restart Hexsite, and read what it prints."
REMEDIES = {
    "busy": "Wait for that session to end, or disconnect it on the Developer page.",
    "unavailable": "Wait for the model, or choose one on the Models page.",
}


@dataclass(frozen=True)
class Step:
    title: str
    passed: bool
    ms: int | None = None
    note: str = ""


class StepFailed(Exception):
    pass


class Checkup:
    def __init__(self, port: int, token: str, partials: bool) -> None:
        self._port, self._token, self._partials = port, token, partials
        self._resources = ExitStack()

    def run(self) -> Iterator[Step]:
        """Stops at the first step that fails."""
        steps: list[tuple[str, Callable[[], str | None], str]] = [
            ("Connect", self._connect, "Check that no firewall blocks 127.0.0.1."),
            ("A wrong token is refused", self._try_wrong_token, RESTART),
            ("Start a session", self._start, RESTART),
            ("Stream the test sentence", self._stream, RESTART),
            ("Get a partial", self._get_partial, "Try again when the computer is less busy."),
            ("Get the final text", self._get_final, "Try a smaller model on the Models page."),
            ("The text matches", self._compare, "Check the language in Settings: it is English."),
        ]
        with self._resources:
            for title, action, remedy in steps:
                began = time.monotonic()
                try:
                    passed, note = True, action() or ""
                except StepFailed as failure:
                    problem, code = failure.args
                    passed, note = False, f"{problem} {REMEDIES.get(code, remedy)}"
                except (OSError, WebSocketException) as error:
                    passed, note = False, f"{str(error).capitalize()}. {remedy}"
                yield Step(title, passed, round((time.monotonic() - began) * 1000), note)
                if not passed:
                    return

    def _open(self, token: str) -> ClientConnection:
        url, headers = f"ws://127.0.0.1:{self._port}/v1/audio", {"Authorization": f"Bearer {token}"}
        return self._resources.enter_context(connect(url, additional_headers=headers, proxy=None))

    def _connect(self) -> None:
        self._socket = self._open(self._token)

    def _try_wrong_token(self) -> None:
        try:
            self._open("wrong")
        except InvalidStatus as refusal:
            if refusal.response.status_code == 401:
                return
        raise StepFailed("The server did not answer 401.", "")

    def _start(self) -> None:
        self._socket.send('{"op": "start"}')
        self._expect("ready", FINAL_SECONDS)

    def _stream(self) -> None:
        audio = pcm.to_s16le(proof.audio())
        for start in range(0, len(audio), FRAME_BYTES):
            self._socket.send(audio[start : start + FRAME_BYTES])

    def _get_partial(self) -> str:
        if not self._partials:
            return "Not needed: this model gives no partials on this computer."
        return f"“{self._expect('partial', PARTIAL_SECONDS)['text']}”"

    def _get_final(self) -> str:
        self._socket.send('{"op": "end"}')
        self._text = str(self._expect("final", FINAL_SECONDS)["text"])
        return f"“{self._text}”"

    def _compare(self) -> None:
        if not proof.matches(self._text):
            raise StepFailed(f"It should be “{proof.SENTENCE}”", "")

    def _expect(self, kind: str, seconds: float) -> Any:
        while (event := json.loads(self._socket.recv(seconds)))["type"] != kind:
            if event["type"] == "error":
                raise StepFailed(event["error"]["message"], event["error"]["code"])
        return event
