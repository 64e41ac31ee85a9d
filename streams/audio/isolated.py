"""What `devices/openai` still imports."""

import io

from streams.audio.files import AudioFile as open_audio

__all__ = ["DecodersBusy", "Untrusted", "open_audio"]


class Untrusted(io.BufferedReader):
    pass


class DecodersBusy(Exception):
    pass
