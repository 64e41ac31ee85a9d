"""Devices that come and go during a recording, on PulseAudio and on PipeWire."""

import asyncio
import tempfile
import threading
from contextlib import asynccontextmanager

import numpy as np
import pytest

from meetings import tracks
from meetings.models import MICROPHONE, SYSTEM
from meetings.work.recording import Recording
from streams.audio.microphone import Microphone, Subscriber
from streams.audio.sources import SPEAKERS
from tests.support.desktop import PipeWire, Sound
from tests.support.hex import until
from tests.support.speech import encode

RATE = 16_000
# Each sink plays a tone of its own, so a track tells which device it is on.
TONES = {"speakers": 400, "voice": 800, "headphones": 1200, "boom": 1600}


@pytest.fixture(params=[Sound, PipeWire], ids=["PulseAudio", "PipeWire"])
def sound(request, monkeypatch):
    with tempfile.TemporaryDirectory() as folder, request.param(folder) as sound:
        monkeypatch.setenv("PULSE_SERVER", sound.start().environment["PULSE_SERVER"])
        monkeypatch.setattr("streams.audio.capture.RETRY_SECONDS", 0.2)
        hum(sound, "voice")
        yield sound


def hum(sound, sink):
    file = sound.folder / f"{sink}.wav"
    file.write_bytes(encode(0.3 * np.sin(2 * np.pi * TONES[sink] * np.arange(120 * RATE) / RATE)))
    return sound.spawn("paplay", "--latency-msec=50", f"--device={sink}", file)


def add_sink(sound, name):
    sound.load("module-null-sink", f"sink_name={name}", "norewinds=1")
    return hum(sound, name)


def heard(recording, source):
    """The sink that sounds in each tenth of a second of a track, leaving out repeats."""
    data, sinks = tracks.raw(recording.folder, source).read_bytes(), []
    for piece in np.frombuffer(data[: len(data) // 3200 * 3200], "<i2").reshape(-1, 1600):
        spectrum = np.abs(np.fft.rfft(piece / 32768)) / 800
        sink = max(TONES, key=lambda name: spectrum[TONES[name] // 10])
        if spectrum[TONES[sink] // 10] > 0.1 and sinks[-1:] != [sink]:
            sinks.append(sink)
    return sinks


@asynccontextmanager
async def recording_in(folder, source="default", other_side=SPEAKERS):
    microphone = Microphone(enabled=True)
    microphone.source = source
    recording = Recording(folder / "meeting", microphone, other_side)
    await recording.open()
    running = asyncio.create_task(recording.run())
    try:
        yield recording
    finally:
        recording.stop()
        await running
        microphone.close()
        # The captures' threads report to the loop as they end.
        await until(lambda: all(t.name != "capture" for t in threading.enumerate()))


def test_each_track_follows_the_default(sound, tmp_path):
    async def scenario():
        async with recording_in(tmp_path) as recording:

            async def hears(mine, theirs):
                both = MICROPHONE, SYSTEM
                await until(lambda: [heard(recording, each) for each in both] == [mine, theirs])

            player = hum(sound, "speakers")
            await hears(["voice"], ["speakers"])
            # It would move with the default.
            player.kill()
            player = add_sink(sound, "headphones")
            add_sink(sound, "boom")
            unplug_headset = sound.add_microphone("headset", "boom")
            sound.make_default("sink", "headphones")
            sound.make_default("source", "headset")
            await hears(["voice", "boom"], ["speakers", "headphones"])
            unplug_headset()
            player.kill()
            sound.make_default("sink", "speakers")
            hum(sound, "speakers")
            await hears(["voice", "boom", "voice"], ["speakers", "headphones", "speakers"])
        assert recording.warnings == []

    asyncio.run(scenario())


def test_a_monitor_never_stands_in_for_an_unplugged_microphone(sound, tmp_path):
    async def scenario():
        async with recording_in(tmp_path) as recording:
            await until(lambda: heard(recording, MICROPHONE))
            hum(sound, "speakers")
            sound.unplug()
            sound.run("pactl", "set-default-source", "speakers.monitor")
            await until(lambda: "microphone was lost at" in str(recording.troubles))
            assert "not connected" in await recording.microphone.problem()
            refusals = []
            recording.microphone.listen(Subscriber("A dictation", refusals.append, refusals.append))
            await until(lambda: refusals)
            assert refusals == ["No microphone. The device is not connected."]

            # The monitor is still the default.
            add_sink(sound, "boom")
            sound.add_microphone("mic", "boom")
            await until(lambda: heard(recording, MICROPHONE) == ["voice", "boom"])
            assert recording.troubles == []
        [warning] = recording.warnings
        assert warning.startswith("The microphone was lost from ")

    asyncio.run(scenario())


def test_a_monitor_that_the_owner_picked_is_recorded(sound, tmp_path):
    async def scenario():
        sound.unplug()
        async with recording_in(tmp_path, "voice.monitor") as recording:
            await until(lambda: heard(recording, MICROPHONE) == ["voice"])
            assert await recording.microphone.problem() is None

    asyncio.run(scenario())


def test_any_input_can_be_the_other_side_even_one_that_comes_late(sound, tmp_path):
    async def scenario():
        hum(sound, "speakers")
        async with recording_in(tmp_path, "mic", other_side="loopback") as recording:
            assert recording.troubles == [
                "The other side's input could not be recorded. The device is not connected."
            ]
            add_sink(sound, "boom")
            sound.add_microphone("loopback", "boom")
            await until(lambda: heard(recording, SYSTEM) and heard(recording, MICROPHONE))
            assert recording.troubles == []
        assert (heard(recording, MICROPHONE), heard(recording, SYSTEM)) == (["voice"], ["boom"])

    asyncio.run(scenario())
