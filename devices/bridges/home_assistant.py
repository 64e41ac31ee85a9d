"""A Wyoming speech-to-text service. Wyoming has no authentication, so it never types."""

import asyncio
import hashlib
import math
import queue
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import AsrModel, AsrProgram, Attribution, Describe, Info
from wyoming.ping import Ping, Pong

from common.addresses import is_loopback
from common.errors import OwnerError
from devices.bridges.bridge import PASSING, Bridge
from devices.bridges.client import Client
from devices.bridges.errors import HexError
from devices.bridges.raw import Converter, Layout
from devices.bridges.target import Target
from devices.network import bonjour
from streams.audio import pcm
from streams.engine import languages, text

Say = Callable[[str], object]

BONJOUR_KIND = "_wyoming._tcp.local."
DESCRIBE_SECONDS = 0.6
WATCH_SECONDS = 2
# A paired bridge serves only 3 at once: a device may have 4 sockets, and one watches Hexsite.
MAX_CONNECTIONS = 16
QUIET_CONNECTION_SECONDS = 300
# A request that sends nothing for this long is no longer being spoken.
GAP_SECONDS = 5
PATIENCE_SECONDS = 10
# Home Assistant sets no limit of its own on the wait for a transcript. Ours is this, and
# twice the length of the speech.
RESULT_SECONDS = 30
FULL = f"The bridge already serves {MAX_CONNECTIONS} requests."
LARGEST_EVENT = 4 * 1024 * 1024
LONGEST_REQUEST = pcm.from_seconds(600)
# What the package raises on reading something else.
NOT_WYOMING = ValueError, LookupError, TypeError, AttributeError, RecursionError
FORMATS = {1: "u8", 2: "s16le", 3: "s24le", 4: "s32le"}


class Request:
    """One utterance from Home Assistant, passed on as it comes."""

    def __init__(
        self, target: Target, say: Say, threads: ThreadPoolExecutor, language: str | None = None
    ) -> None:
        self._say, self._texts = say, list[str]()
        self._failure = ""
        self._audio: queue.SimpleQueue[pcm.Samples | None] = queue.SimpleQueue()
        self._converter, self._room = Converter(Layout()), LONGEST_REQUEST
        self._result_seconds: float = RESULT_SECONDS
        # The caller says where the speech ends, so only long quiet divides it.
        self._bridge = Bridge(
            Client(target, language=language),
            lambda result: self._texts.append(result.text),
            say,
            pause_seconds=3,
            gap_seconds=GAP_SECONDS,
            patience_seconds=PATIENCE_SECONDS,
        )
        self._done = asyncio.wrap_future(threads.submit(self._run))

    def add(self, chunk: AudioChunk) -> None:
        try:
            layout = Layout(chunk.rate, chunk.channels, FORMATS.get(chunk.width, ""))
        except OwnerError as error:
            self._refuse(str(error))
            return
        if layout != self._converter.layout:
            self._converter = Converter(layout)
        for samples in self._converter.push(chunk.audio):
            if len(samples) > self._room:
                self._refuse("A request may last ten minutes.")
                return
            self._room -= len(samples)
            self._result_seconds += 2 * len(samples) / pcm.SAMPLE_RATE
            self._audio.put(samples)

    async def text(self) -> str:
        self._audio.put(None)
        try:
            await asyncio.wait_for(asyncio.shield(self._done), self._result_seconds)
        except TimeoutError:
            self._bridge.stop()
            self._fail(f"Hexsite gave no text within {self._result_seconds:.0f} s.")
        return text.join(self._texts)

    async def answer(self) -> Transcript | Error:
        """Part of a command could do the wrong thing, so any loss is an error."""
        heard = await self.text()
        if failure := self._failure or self._bridge.last_loss:
            return Error(failure)
        return Transcript(heard)

    async def cancel(self) -> None:
        self._bridge.stop()
        await self.text()

    def _refuse(self, reason: str) -> None:
        if self._room >= 0:
            self._fail(f"Dropped the rest of a request's audio. {reason}")
        self._room = -1

    def _fail(self, message: str) -> None:
        self._failure = message
        self._say(message)

    def _source(self) -> Iterator[pcm.Samples]:
        while (samples := self._audio.get()) is not None:
            yield samples

    def _run(self) -> None:
        try:
            with self._bridge.client:
                self._bridge.run(self._source())
        except OwnerError as error:
            self._fail(str(error))


class BoundedReader:
    """The wyoming package would read as much as an event claims to hold."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader, self.readline = reader, reader.readline

    async def readexactly(self, count: int) -> bytes:
        if count > LARGEST_EVENT:
            raise ValueError("The event is too large.")
        return await self._reader.readexactly(count)


class Service:
    def __init__(self, target: Target, say: Say) -> None:
        self._client, self._say = Client(target), say
        self._capabilities: Any = None
        self._idle_from: dict[asyncio.StreamWriter, float] = {}
        """The open connections, each with the time from which it may lose its place."""

        self._threads = ThreadPoolExecutor(MAX_CONNECTIONS)

    async def run(self, host: str, port: int, *, announce: bool = False) -> None:
        """Lasts until the token is refused."""
        with self._client:
            await self._look_at_hexsite()
            server = await asyncio.start_server(self._serve, host, port)
            self._say(f"Listening on tcp://{host}:{server.sockets[0].getsockname()[1]}")
            announcing = asyncio.create_task(_announce(server.sockets if announce else ()))
            try:
                while True:
                    await asyncio.sleep(WATCH_SECONDS)
                    await self._look_at_hexsite()
            finally:
                server.close()
                announcing.cancel()
                await asyncio.wait([announcing])

    async def _look_at_hexsite(self) -> None:
        try:
            await asyncio.to_thread(self._client.keep_connected)
            if self._capabilities is None:
                self._capabilities = await asyncio.to_thread(self._client.capabilities)
        except HexError as error:
            if error.code not in PASSING:
                raise

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(OSError, EOFError, *NOT_WYOMING):
                if self._make_room():
                    self._idle_from[writer] = time.monotonic()
                    await self._converse(BoundedReader(reader), writer)
                else:
                    self._say(FULL)
                    await async_write_event(Error(FULL).event(), writer)
        finally:
            self._idle_from.pop(writer, None)
            writer.close()

    def _make_room(self) -> bool:
        """Those who only hold a connection can't keep a satellite out."""
        if len(self._idle_from) >= MAX_CONNECTIONS:
            idlest = min(self._idle_from, key=self._idle_from.__getitem__)
            if self._idle_from[idlest] > time.monotonic():
                return False
            del self._idle_from[idlest]
            idlest.transport.abort()
        return True

    def _keep_place(self, writer: asyncio.StreamWriter, seconds: float) -> None:
        if writer not in self._idle_from:
            raise ConnectionAbortedError
        self._idle_from[writer] = time.monotonic() + seconds

    async def _converse(self, reader: Any, writer: asyncio.StreamWriter) -> None:
        request, language = None, None
        send = partial(async_write_event, writer=writer)
        try:
            while event := await asyncio.wait_for(
                async_read_event(reader), QUIET_CONNECTION_SECONDS
            ):
                if Describe.is_type(event.type):
                    await send(await self._describe())
                elif Ping.is_type(event.type):
                    await send(Pong(Ping.from_event(event).text).event())
                elif Transcribe.is_type(event.type):
                    self._keep_place(writer, GAP_SECONDS)
                    language = self._language_for(Transcribe.from_event(event).language)
                elif AudioChunk.is_type(event.type):
                    self._keep_place(writer, GAP_SECONDS)
                    request = request or Request(
                        self._client.target, self._say, self._threads, language
                    )
                    request.add(AudioChunk.from_event(event))
                elif AudioStart.is_type(event.type) and request:
                    await request.cancel()
                    request = None
                elif AudioStop.is_type(event.type):
                    self._keep_place(writer, math.inf)
                    answer = await request.answer() if request else Transcript("")
                    self._keep_place(writer, 0)
                    request, language = None, None
                    await send(answer.event())
                    if isinstance(answer, Error):
                        # Home Assistant would wait for a transcript until the connection ends.
                        return
        finally:
            if request:
                await request.cancel()

    def _language_for(self, requested: str | None) -> str | None:
        """None means the `language` setting. A plain `zh` keeps the owner's choice of script."""
        if not requested:
            return None
        known = self._capabilities or {}
        own = known.get("language", languages.AUTO), *known.get("owner_languages", ())
        return languages.normalize(languages.as_expected(requested, own))

    async def _describe(self) -> Event:
        """With the model that Hexsite has now or, if it is slow to say, had last."""
        with suppress(HexError, TimeoutError):
            asking = asyncio.to_thread(self._client.capabilities)
            self._capabilities = await asyncio.wait_for(asking, DESCRIBE_SECONDS)
        common: dict[str, Any] = {
            "attribution": Attribution("Hexsite", ""),
            "installed": True,
            "version": version("hexsite"),
        }
        models = []
        if known := self._capabilities:
            names = {"name": known["engine"]["id"], "description": known["engine"]["title"]}
            models.append(AsrModel(**names, **common, languages=known["languages"]))
        program = AsrProgram(name="hexsite", description="Hexsite", **common, models=models)
        return Info(asr=[program]).event()


async def _announce(listeners: Iterable[socket.socket]) -> None:
    for listener in listeners:
        address, port, *_ = listener.getsockname()
        if listener.family == socket.AF_INET and not is_loopback(address):
            # The same at each start, or Home Assistant would discover a new service every time.
            mark = hashlib.sha256(f"{socket.gethostname()}:{port}".encode()).hexdigest()[:6]
            await bonjour.announce(BONJOUR_KIND, f"hexsite-{mark}", address, port, {})
