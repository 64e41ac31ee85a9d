"""Gives each channel of a file a transcription of its own, and makes them look like one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from streams.audio.pcm import Samples
from streams.engine import marks, text
from streams.engine.events import Ending, Event, Final, Listener, Segment
from streams.engine.merging import Merger
from streams.engine.transcription import Transcription

# A window that has been read may wait for the next one to mend its end, but not for this long.
HELD_MS = 60_000


class MultichannelTranscription:
    """Its listener hears segments in the conversation's order, and then one ending."""

    def __init__(
        self,
        listener: Listener,
        channels: Sequence[int],
        open_one: Callable[[Listener], Transcription],
    ) -> None:
        self._listener, self._merger, self._ended = listener, Merger(), False
        self._finals: dict[int, Final] = {}
        self._read_until_ms = dict.fromkeys(channels, 0)
        self._channels = {channel: open_one(partial(self._hear, channel)) for channel in channels}

    @property
    def wants_audio(self) -> bool:
        return all(each.wants_audio for each in self._channels.values())

    @property
    def done_ms(self) -> int:
        return min(each.done_ms for each in self._channels.values())

    def push(self, rows: Samples) -> None:
        for transcription, samples in zip(self._channels.values(), rows, strict=True):
            transcription.push(samples)

    def finish(self) -> None:
        for transcription in self._channels.values():
            transcription.finish()

    def cancel(self) -> None:
        for transcription in self._channels.values():
            transcription.cancel()

    def _hear(self, channel: int, event: Event) -> None:
        if self._ended:
            return
        if isinstance(event, Segment):
            self._merger.add(replace(event, channel=channel))
            self._read_until_ms[channel] = event.end_ms
        elif isinstance(event, Final):
            self._finals[channel] = event
        elif isinstance(event, Ending):
            self._end(event)
            return
        for segment in self._merger.release(min(map(self._complete_until_ms, self._channels))):
            self._listener(segment)
        if len(self._finals) == len(self._channels):
            self._end(self._final())

    def _complete_until_ms(self, channel: int) -> float:
        if channel in self._finals:
            return math.inf
        # A silent channel sends nothing. One that is ahead may have segments on their way here.
        heard_ms = min(self._channels[channel].done_ms, max(self._read_until_ms.values()))
        return max(self._read_until_ms[channel], heard_ms - HELD_MS)

    def _final(self) -> Final:
        finals, segments = [self._finals[each] for each in self._channels], self._merger.segments
        return replace(
            max(finals, key=lambda final: len(final.text)),
            text=text.join(segment.text for segment in segments),
            segments=tuple(segments),
            warnings=tuple(marks.warnings(segments)),
            lower_case=tuple(word for final in finals for word in final.lower_case),
        )

    def _end(self, ending: Ending) -> None:
        self._ended = True
        self.cancel()
        self._listener(ending)
