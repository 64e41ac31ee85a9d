"""Which sound sources there are."""

import json
import subprocess
from dataclasses import dataclass, field

from common.children import start_module

DEFAULT_MICROPHONE = "default"
SPEAKERS = "(speakers)"
PATIENCE_SECONDS = 10


class SoundError(Exception):
    """The message is for the owner."""


@dataclass(frozen=True)
class Sources:
    microphones: dict[str, str]
    """The name of each that can be picked, by id."""

    monitors: list[str]
    """Those that give what an output plays. One is recorded only if the owner picked it."""

    outputs: dict[str, str] = field(default_factory=dict)
    """The names of the monitors that are not offered as microphones, as on Windows."""

    aliases: dict[str, str] = field(default_factory=dict)
    """Ids by the numbers that macOS gives until it restarts, which version 0.1 stored."""

    def has(self, source: str) -> bool:
        if source == DEFAULT_MICROPHONE:
            return any(each not in self.monitors for each in self.microphones)
        return self.aliases.get(source, source) in self.microphones


def start_recorder() -> "subprocess.Popen[bytes]":
    return start_module("streams.audio.recorder")


def list_sources() -> Sources:
    with start_recorder() as recorder:
        try:
            answer = json.loads(recorder.communicate(b"null\n", PATIENCE_SECONDS)[0])
        except (subprocess.TimeoutExpired, ValueError):
            recorder.kill()
            raise SoundError("The sound system does not answer. Restart it.") from None
    if "error" in answer:
        raise SoundError(answer["error"])
    return Sources(**answer)
