"""The process that talks to the sound system.

The sound library connects once, when imported, and can hang on a device that has gone. In a
process of its own it can be stopped at any moment, and a new one finds a restarted sound server.

It reads one JSON line: null to list the microphones, or the `source` to record and whether to
`wait` for it. It answers with one JSON line, and then with f32le samples until the source or its
standard input goes away. The default microphone and the speakers follow the system's choice.
"""

import json
import os
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from common.children import exit_with_parent
from streams.audio import wasapi
from streams.audio.pcm import SAMPLE_RATE, from_seconds
from streams.audio.sources import DEFAULT_MICROPHONE, SPEAKERS, SoundError

BLOCK = SAMPLE_RATE // 50
SAMPLE_BYTES = 4
POLL_SECONDS = 0.25
PA_STREAM_DONT_MOVE = 0x200
CORE_AUDIO_DEVICE_UID = int.from_bytes(b"uid ")


def _sound_system() -> Any:
    try:
        import soundcard
    except (AssertionError, OSError, RuntimeError):
        return None
    if sys.platform == "linux":
        _stay_on_the_source(soundcard.pulseaudio._pulse)
    return soundcard


def _stay_on_the_source(pulse: Any) -> None:
    """The sound server would move a recording whose device has gone, even to a monitor."""
    connect = pulse._pa_stream_connect_record
    pulse._pa_stream_connect_record = lambda stream, source, buffers, flags: connect(
        stream, source, buffers, flags | PA_STREAM_DONT_MOVE
    )


class Input(threading.Thread):
    """Reads one device. In a thread, since a read blocks for a while once the device has gone."""

    def __init__(self, sound: Any, device: Any) -> None:
        super().__init__(daemon=True)
        self.id, self.wanted = str(device.id), True
        self.blocks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._recorder = _recorder(sound, device).__enter__()
        self.start()

    def run(self) -> None:
        with suppress(RuntimeError):
            while self.wanted:
                self.blocks.put(self._recorder.record(None).mean(axis=1).astype("<f4").tobytes())
        self._recorder.__exit__(None, None, None)


def _recorder(sound: Any, device: Any) -> Any:
    if sys.platform == "win32":
        return wasapi.recorder(sound.mediafoundation, device)
    return device.recorder(SAMPLE_RATE, channels=min(device.channels, 2), blocksize=BLOCK)


def _find(sound: Any, source: str, current: str = "") -> Any:
    # The library raises LookupError where there is no default, or a device goes as it asks.
    with suppress(LookupError):
        if source == DEFAULT_MICROPHONE:
            return _microphone(sound, current)
        devices = _devices(sound)
        source = _speakers(sound) if source == SPEAKERS else source
        return devices[_aliases(devices).get(source, source)]
    raise SoundError("The device is not connected.")


def _speakers(sound: Any) -> str:
    if sys.platform == "win32":
        return wasapi.call_speaker(sound.mediafoundation)
    return f"{sound.default_speaker().id}.monitor"


def _microphone(sound: Any, current: str) -> Any:
    """Without a microphone, Linux makes an output's monitor the default, and may leave it so."""
    with suppress(LookupError):
        if not (default := sound.default_microphone()).isloopback:
            return default
    real = {str(each.id): each for each in sound.all_microphones()}
    return real[current if current in real else next(iter(real), "")]


def _devices(sound: Any) -> dict[str, Any]:
    """By an id that outlasts a restart, which the library's does not on macOS."""
    if sys.platform == "darwin":
        return {_uid(sound.coreaudio._CoreAudio, each): each for each in sound.all_microphones()}
    return {str(each.id): each for each in sound.all_microphones(include_loopback=True)}


def _uid(core_audio: Any, device: Any) -> str:
    uid = core_audio.get_property(device.id, CORE_AUDIO_DEVICE_UID, "CFStringRef")
    return str(core_audio.CFString_to_str(uid))


def _aliases(devices: dict[str, Any]) -> dict[str, str]:
    return {str(each.id): name for name, each in devices.items() if str(each.id) not in devices}


def _await(sound: Any, source: str) -> Any:
    while True:
        with suppress(SoundError):
            return _find(sound, source)
        time.sleep(POLL_SECONDS)


def _follow(sound: Any, source: str, reading: Input) -> Iterator[bytes]:
    """Samples from whichever device `source` stands for at each moment."""
    polled_at = heard_at = time.monotonic()
    while True:
        with suppress(queue.Empty):
            yield reading.blocks.get(timeout=POLL_SECONDS)
            heard_at = time.monotonic()
        if time.monotonic() - polled_at < POLL_SECONDS or not reading.blocks.empty():
            continue
        try:
            device = _find(sound, source, reading.id)
        except SoundError:
            # When a device goes, the system takes a moment to name the next default.
            time.sleep(POLL_SECONDS)
            device = _find(sound, source, reading.id)
        if str(device.id) != reading.id or not reading.is_alive():
            reading.wanted = False
            reading = Input(sound, device)
            # Silence for the time between the two, so that what follows keeps its place.
            yield bytes(SAMPLE_BYTES * from_seconds(time.monotonic() - heard_at))
            heard_at = time.monotonic()
        polled_at = time.monotonic()


def _list(sound: Any) -> dict[str, Any]:
    devices = _devices(sound)
    monitors = [name for name, device in devices.items() if device.isloopback]
    offered = [name for name in devices if sys.platform == "linux" or name not in monitors]
    return {
        "microphones": {name: devices[name].name for name in offered},
        "monitors": monitors,
        "outputs": {name: devices[name].name for name in monitors if name not in offered},
        "aliases": _aliases(devices),
    }


def _answers(sound: Any, request: dict[str, Any] | None) -> Iterator[Any]:
    if sound is None:
        raise SoundError("No sound system was found. On Linux, start PipeWire or PulseAudio.")
    if request is None:
        yield _list(sound)
        return
    source = request["source"]
    if source == SPEAKERS and sys.platform == "darwin":
        raise SoundError(
            "macOS does not offer what the speakers play. "
            "Pick a loopback device as the other side in Settings."
        )
    exit_with_parent(0)
    reading = Input(sound, _await(sound, source) if request["wait"] else _find(sound, source))
    yield {}
    yield from _follow(sound, source, reading)


def main() -> None:
    sound, answered = _sound_system(), False
    try:
        for answer in _answers(sound, json.loads(sys.stdin.readline())):
            sys.stdout.buffer.write(answer if answered else json.dumps(answer).encode() + b"\n")
            sys.stdout.buffer.flush()
            answered = True
    except Exception as error:
        if not answered:
            reason = str(error) if isinstance(error, SoundError) else "The device can't be opened."
            print(json.dumps({"error": reason}), flush=True)
    # The library's own clean-up can hang too.
    os._exit(0)


if __name__ == "__main__":
    main()
