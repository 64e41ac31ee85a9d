"""Feeds a file through a transcription or the speaker stage, no faster than the engine takes it."""

import asyncio
import itertools
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, aclosing, asynccontextmanager, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import IO

from streams.audio.files import AudioFile
from streams.audio.pcm import InvalidAudio, Samples, from_seconds, mixed
from streams.engine.engine import Engine
from streams.engine.events import MODEL_CHANGED, Ending, Event, Final, Segment
from streams.engine.multichannel import MultichannelTranscription
from streams.engine.recognizer import Hints
from streams.engine.scheduler import Priority
from streams.engine.slot import Slot, State
from streams.engine.speakers import stage
from streams.engine.speakers.turns import Diarization
from streams.engine.transcription import Transcription

LONGEST_CLIP = from_seconds(120)
ROOM_CHECK_SECONDS = 0.25
RIGHT_OF_WAY_SECONDS = 2


@dataclass(frozen=True)
class Position:
    done_ms: int
    total_ms: int | None


@dataclass(frozen=True)
class Speakers:
    diarization: Diarization
    warnings: tuple[str, ...]


async def transcribe_file(
    engine: Engine,
    source: IO[bytes],
    label: str,
    slot: Slot,
    hints: Hints,
    track: int | None = None,
) -> AsyncGenerator[Position | Segment | Ending]:
    """Raises InvalidAudio. Closing the generator cancels the work."""
    async with _opened(engine, source, label, track) as file:
        if slot.state is State.FAILED:
            # It was ready before the file waited for its turn.
            yield MODEL_CHANGED
            return
        events = feed(
            engine, file.pieces, file.priority, label, hints, slot, file.thread, file.audio.apart
        )
        async with aclosing(events):
            async for event in events:
                if isinstance(event, Position):
                    event = Position(event.done_ms, file.audio.stated_duration_ms)
                else:
                    file.right_of_way.close()
                if isinstance(event, Final):
                    event = replace(event, warnings=(*file.audio.warnings, *event.warnings))
                yield event


async def diarize_file(
    engine: Engine, source: IO[bytes], label: str, count: int | None, track: int | None
) -> AsyncGenerator[Position | Speakers]:
    """Raises InvalidAudio, and what the stage raises. Closing the generator cancels the work."""
    progress: asyncio.Queue[int | None] = asyncio.Queue()
    async with _opened(engine, source, label, track) as file:
        file.right_of_way.close()
        work = asyncio.create_task(
            stage.find_speakers(
                engine,
                file.pieces,
                label,
                count=count,
                channels=file.audio.apart,
                priority=file.priority,
                on_progress=progress.put_nowait,
            )
        )
        work.add_done_callback(lambda _: progress.put_nowait(None))
        try:
            while (done_ms := await progress.get()) is not None:
                yield Position(done_ms, file.audio.stated_duration_ms)
            yield Speakers(work.result(), file.audio.warnings)
        finally:
            work.cancel()
            # The work waits for its last read, which this ends.
            file.audio.close()
            await asyncio.gather(work, return_exceptions=True)


async def read_clip(engine: Engine, source: IO[bytes], label: str, seconds: int) -> list[Samples]:
    """A whole short file. Raises InvalidAudio, also if it is longer than `seconds`."""
    with closing(_File(source, None)) as file:
        async with engine.clip_decoders.take(label):
            if await file.is_longer_than(from_seconds(seconds)):
                raise InvalidAudio(f"It is over {seconds} seconds long.")
        return [*map(mixed, file.pieces)]


async def feed(
    engine: Engine,
    pieces: Iterator[Samples],
    priority: Priority,
    label: str,
    hints: Hints,
    slot: Slot | None = None,
    thread: Executor | None = None,
    channels: Sequence[int] = (),
) -> AsyncGenerator[Position | Segment | Ending]:
    """An empty piece says that there is nothing more just yet. Each of `channels` is a row."""
    events: asyncio.Queue[Event] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    hints = replace(hints, marks=True)
    open_one = partial(engine.open, priority=priority, label=label, hints=hints, slot=slot)
    transcription = (
        MultichannelTranscription(events.put_nowait, channels, open_one)
        if channels
        else open_one(events.put_nowait)
    )
    try:
        while True:
            wanted = events.empty() and transcription.wants_audio
            if not (wanted and await loop.run_in_executor(thread, _push, transcription, pieces)):
                event = await _next(events)
                if isinstance(event, Ending):
                    yield event
                    return
                if isinstance(event, Segment):
                    yield event
            yield Position(transcription.done_ms, None)
    finally:
        transcription.cancel()


class _File:
    """It has a thread of its own, since a read may wait long for a decoder that hangs."""

    def __init__(self, source: IO[bytes], track: int | None) -> None:
        self.thread, self.priority = ThreadPoolExecutor(1, "file"), Priority.INTERACTIVE
        self.audio = AudioFile(source, track)
        self.pieces = self.audio.pieces()
        self.right_of_way = ExitStack()

    async def is_longer_than(self, samples: int) -> bool:
        """Headers can lack or misstate the length, so this reads ahead."""
        return await asyncio.wrap_future(self.thread.submit(self._read_ahead, samples))

    def close(self) -> None:
        self.right_of_way.close()
        self.audio.close()
        self.thread.shutdown(wait=False)

    def _read_ahead(self, samples: int) -> bool:
        if not self.audio.survey(samples):
            return True
        head, length = [], 0
        while length <= samples and (piece := next(self.pieces, None)) is not None:
            head.append(piece)
            length += piece.shape[-1]
        self.pieces = itertools.chain(head, self.pieces)
        return length > samples


@asynccontextmanager
async def _opened(
    engine: Engine, source: IO[bytes], label: str, track: int | None
) -> AsyncIterator[_File]:
    """Someone waits for a short clip, so it is decoded whole. A longer file may have to queue."""
    async with AsyncExitStack() as held:
        file = held.enter_context(closing(_File(source, track)))
        right_of_way = file.right_of_way
        async with engine.clip_decoders.take(label):
            right_of_way.enter_context(engine.scheduler.making_way())
            # A decoder that hangs must not hold the other work back.
            timer = asyncio.get_running_loop().call_later(RIGHT_OF_WAY_SECONDS, right_of_way.close)
            is_long = await file.is_longer_than(LONGEST_CLIP)
            timer.cancel()
        if is_long:
            right_of_way.close()
            if engine.long_decoders.would_wait(label):
                # It waits without a decoder or its audio, and then begins again.
                await held.aclose()
                file = held.enter_context(closing(_File(source, track)))
            await held.enter_async_context(engine.long_decoders.take(label))
            await asyncio.wrap_future(file.thread.submit(file.audio.survey))
            file.priority = Priority.BACKGROUND
        yield file


def _push(
    transcription: Transcription | MultichannelTranscription, pieces: Iterator[Samples]
) -> bool:
    piece = next(pieces, None)
    if piece is None:
        transcription.finish()
        return False
    transcription.push(piece)
    return piece.size > 0


async def _next(events: asyncio.Queue[Event]) -> Event | None:
    """Gives up now and then, since a window without words makes room without an event."""
    try:
        async with asyncio.timeout(ROOM_CHECK_SECONDS):
            return await events.get()
    except TimeoutError:
        return None
