"""Uploads one window, with the tries that a brief fault needs. It raises ServiceError."""

import asyncio
import re
import threading
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from http import HTTPStatus
from typing import Any, Protocol

from common.outbound.endpoint import FORBIDDEN_CODES, ServiceError
from common.outbound.retries import retrying
from streams.audio import pcm
from streams.engine import languages, orthography
from streams.engine.recognizer import Abort, Hints, Reading
from streams.engine.text import one_line, without_controls

# For each try, on top of the window's own length.
ANSWER_SECONDS = 15
LOOK_SECONDS = 0.1
# Services that run Whisper take 224 tokens, and some refuse more.
LONGEST_PROMPT = 500
MAX_KEYWORDS = 100
# OpenAI replaces the first with the second. Most other servers answer to the first alone.
USUAL_MODEL, NEW_MODEL = "whisper-1", "gpt-transcribe"
OPENAI_HOST = re.compile(r"(.+\.)?api\.openai\.com")
NO_SUCH_MODEL = 400, 404, 410


class Access(Protocol):
    """The service's settings at one moment. They are stored by Django, which the engine lacks."""

    @property
    def url(self) -> str: ...

    @property
    def host(self) -> str: ...

    @property
    def model(self) -> str: ...

    def refusal(self) -> ServiceError | None: ...

    async def post(self, route: str, seconds: float, **content: Any) -> Any: ...


class Remote:
    device = "another computer"
    incremental = False

    def __init__(self, stored: Callable[[], Access]) -> None:
        self.stored = stored
        self.stored_at = lru_cache(maxsize=1)(lambda tick: stored())
        """All the uploads under way share one look at the database."""

        self.loop = asyncio.get_running_loop()
        self.last_upload: tuple[Access | None, str] = None, ""
        """The settings that it was made with, and why it failed, if it did."""

        self.failures = 0
        self._noting = threading.Lock()
        self.renamed: set[str] = set()
        """The addresses that refused the usual model and took the new one, as a gateway may."""

    def reader(self, hints: Hints) -> "RemoteReader":
        return RemoteReader(self, hints)

    def note_failure(self, access: Access, problem: str) -> None:
        with self._noting:
            self.failures += 1
            self.last_upload = access, problem

    def note_success(self, access: Access, failures_before: int) -> None:
        """Only an upload that began after a failure shows that it is over."""
        with self._noting:
            if self.failures == failures_before:
                self.last_upload = access, ""


@dataclass
class RemoteReader:
    remote: Remote
    hints: Hints

    def read(self, audio: pcm.Samples, abort: Abort, *, settle_before: int = 0) -> Reading:
        access, failures_before = self.remote.stored(), self.remote.failures
        try:
            reading = _reading(access, self._ask(access, audio, abort))
        except ServiceError as error:
            if error.code not in FORBIDDEN_CODES:
                self.remote.note_failure(access, str(error))
            raise
        self.remote.note_success(access, failures_before)
        script, expected = self.hints.language, self.hints.expected
        if script == languages.AUTO:
            # Few services name the language. Only Chinese characters would be changed.
            guess = "zh" if "zh" in map(languages.spoken, expected) else script
            script = languages.as_expected(reading.language or guess, expected)
        return replace(reading, text=orthography.written(reading.text, script))

    def _ask(self, access: Access, audio: pcm.Samples, abort: Abort) -> Any:
        model = model_at(access)
        if model == USUAL_MODEL and access.url in self.remote.renamed:
            model = NEW_MODEL
        try:
            return self._upload(access, model, audio, abort)
        except ServiceError as error:
            if model != USUAL_MODEL or error.status not in NO_SUCH_MODEL:
                raise
            reply = self._upload(access, NEW_MODEL, audio, abort)
            # A server that takes any name, and had refused our language, now merely overlooks it.
            overlooked = not isinstance(reply, dict) or "languages" not in reply
            if overlooked and error.status == HTTPStatus.BAD_REQUEST:
                raise
        self.remote.renamed.add(access.url)
        return reply

    def _upload(self, access: Access, model: str, audio: pcm.Samples, abort: Abort) -> Any:
        abort.check()
        request: Coroutine[Any, Any, Any] = retrying()(
            access.post,
            "audio/transcriptions",
            ANSWER_SECONDS + len(audio) / pcm.SAMPLE_RATE,
            data=_fields(model, self.hints),
            files={"file": ("speech.wav", pcm.to_wav(audio), "audio/wav")},
        )
        upload = asyncio.run_coroutine_threadsafe(request, self.remote.loop)
        try:
            with abort.by(upload.cancel):
                while True:
                    with suppress(TimeoutError):
                        return upload.result(LOOK_SECONDS)
                    if refusal := self.remote.stored_at(time.monotonic() // LOOK_SECONDS).refusal():
                        raise refusal
        finally:
            upload.cancel()


def model_at(access: Access) -> str:
    return access.model or (NEW_MODEL if OPENAI_HOST.fullmatch(access.host) else USUAL_MODEL)


def _fields(model: str, hints: Hints) -> dict[str, str | list[str]]:
    language = "" if hints.language == languages.AUTO else languages.spoken(hints.language)
    prompt = hints.prompt[-LONGEST_PROMPT:]
    # The new model gives no other format, and so no times.
    fields: dict[str, str | list[str]] = {"model": model, "response_format": "json"}
    if NEW_MODEL in model:
        # It refuses a keyword with angle brackets.
        keywords = [term for term in hints.terms if not set(term) & set("<>")][:MAX_KEYWORDS]
        fields |= {"languages[]": language, "keywords[]": keywords, "prompt": prompt}
    else:
        prompt = ", ".join(filter(None, [prompt, *hints.terms]))[:LONGEST_PROMPT]
        fields |= {"language": language, "prompt": prompt}
    return {name: value for name, value in fields.items() if value}


def _reading(access: Access, reply: Any) -> Reading:
    match reply:
        case {"text": str(text), "languages": [{"code": str(code)}, *_]} if code in languages.NAMES:
            return Reading(without_controls(one_line(text)), language=code)
        case {"text": str(text)}:
            return Reading(without_controls(one_line(text)))
    raise ServiceError(f"{access.host} answered without a text.")
