import os
import pty
import tty
from contextlib import contextmanager

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from devices.bridges.raw import Layout
from devices.bridges.serial_port import misalignment
from streams.audio import pcm
from tests.support.bridges import Running
from tests.support.speech import OTHER_SENTENCE, SENTENCE, join, say, silence, words


def inmp441(samples):
    """24 bits at the top of each word, 55 dB down, over the microphone's own noise."""
    noise = np.random.default_rng(1).normal(0, 2e-5, len(samples))
    return (((samples * 0.002 + noise) * 2**23).astype("<i4") << 8).tobytes()


@contextmanager
def board(link):
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    link.unlink(missing_ok=True)
    link.symlink_to(os.ttyname(theirs))
    with os.fdopen(ours, "wb") as wire, os.fdopen(theirs, "rb"):
        yield wire
        link.unlink()


@given(st.integers(0, 40), st.integers(0, 3), st.sampled_from(["s16le", "s32le"]))
def test_true_words_are_never_shifted_and_no_shift_is_wrong(block, lost, name):
    layout, samples = Layout(format=name), say()[block * 1000 :][:1600]
    data = inmp441(samples) if name == "s32le" else pcm.to_s16le(samples)
    assert misalignment(data, layout) == 0
    assert misalignment(data[lost:], layout) in (0, -lost % layout.frame_bytes)


def test_a_quiet_board_that_starts_in_mid_sample_and_is_replugged(parakeet, tmp_path):
    port, options = tmp_path / "port", ["--format", "S32_LE", "--baud", 115200]
    with board(port) as wire:
        bridge = Running(parakeet, "serial", port, *options, HEX_TOKEN=parakeet.token)
        assert "needs 640000" in bridge.says("115200 baud can't carry")
        bridge.says("Listening")
        wire.write(b"boot" + inmp441(join(silence(1), say(), silence(1)))[1:])
        wire.flush()
        first = bridge.line()
    with bridge:
        assert words(first) == words(SENTENCE)
        bridge.says("is gone")
        with board(port) as wire:
            bridge.says("is back")
            wire.write(inmp441(join(silence(1), say(OTHER_SENTENCE)))[2:])
            wire.flush()
            assert words(bridge.line()) == words(OTHER_SENTENCE)


def test_a_missing_port_is_one_line(hex):
    hex.environment["HEX_TOKEN"] = "any"
    done = hex.run("bridge", "serial", "nowhere")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error: nowhere can't be opened")
