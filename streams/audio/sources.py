"""Which sound sources there are."""

import json
import subprocess

from streams.children import start_module

DEFAULT_MICROPHONE = "default"
SPEAKERS = "(speakers)"
PATIENCE_SECONDS = 10


class SoundError(Exception):
    """The message is for the owner."""


def start_recorder() -> "subprocess.Popen[bytes]":
    return start_module("streams.audio.recorder")


def list_microphones() -> dict[str, str]:
    """Their names, by id."""
    with start_recorder() as recorder:
        try:
            answer = json.loads(recorder.communicate(b"null\n", PATIENCE_SECONDS)[0])
        except (subprocess.TimeoutExpired, ValueError):
            recorder.kill()
            raise SoundError("The sound system does not answer. Restart it.") from None
    if "error" in answer:
        raise SoundError(answer["error"])
    return dict(answer["microphones"])
