"""The process that talks to the sound system.

The sound library connects once, when imported, and can hang on a device that has gone. In a
process of its own it can be stopped at any moment, and a new one finds a restarted sound server.

It reads one JSON line: null to list the microphones, or the source to record. It answers with
one JSON line, and then with f32le samples until the source or its standard input goes away.
"""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from streams.audio.pcm import SAMPLE_RATE
from streams.audio.sources import DEFAULT_MICROPHONE, SPEAKERS

BLOCK = SAMPLE_RATE // 50
PA_STREAM_DONT_MOVE = 0x200


class Unavailable(Exception):
    pass


def _sound_system() -> Any:
    try:
        import soundcard
    except (AssertionError, OSError, RuntimeError):
        return None
    if sys.platform == "linux":
        _stay_on_the_source(soundcard.pulseaudio._pulse)
    return soundcard


def _stay_on_the_source(pulse: Any) -> None:
    """As devices come and go, PulseAudio would move a recording from one to another."""
    connect = pulse._pa_stream_connect_record
    pulse._pa_stream_connect_record = lambda stream, source, buffers, flags: connect(
        stream, source, buffers, flags | PA_STREAM_DONT_MOVE
    )


def _find(sound: Any, source: str) -> Any:
    if source == SPEAKERS:
        if sys.platform == "darwin":
            raise Unavailable("macOS does not offer what the speakers play.")
        speaker = sound.default_speaker().id
        source = f"{speaker}.monitor" if sys.platform == "linux" else speaker
    elif source == DEFAULT_MICROPHONE:
        return sound.default_microphone()
    if device := _devices(sound).get(source):
        return device
    raise Unavailable("The device is not connected.")


def _devices(sound: Any) -> dict[str, Any]:
    loopback = sys.platform != "darwin"
    return {str(each.id): each for each in sound.all_microphones(include_loopback=loopback)}


def _answers(sound: Any, source: str | None) -> Iterator[Any]:
    if sound is None:
        raise Unavailable("No sound system was found. On Linux, start PipeWire or PulseAudio.")
    if source is None:
        found = [d for d in _devices(sound).values() if sys.platform == "linux" or not d.isloopback]
        yield {"microphones": {str(device.id): device.name for device in found}}
        return
    device = _find(sound, source)
    with device.recorder(
        SAMPLE_RATE, channels=min(device.channels, 2), blocksize=BLOCK
    ) as recorder:
        yield {}
        while True:
            yield recorder.record(None).mean(axis=1).astype("<f4").tobytes()


def main() -> None:
    sound, answered = _sound_system(), False
    try:
        for answer in _answers(sound, json.loads(sys.stdin.readline())):
            sys.stdout.buffer.write(answer if answered else json.dumps(answer).encode() + b"\n")
            sys.stdout.buffer.flush()
            answered = True
    except Exception as error:
        if not answered:
            reason = str(error) if isinstance(error, Unavailable) else "The device can't be opened."
            print(json.dumps({"error": reason}), flush=True)
    # The library's own clean-up can hang too.
    os._exit(0)


if __name__ == "__main__":
    main()
