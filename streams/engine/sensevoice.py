"""SenseVoice, a CTC model that sherpa-onnx runs."""

import hashlib
import shutil
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from sherpa_onnx import OfflineRecognizer

from streams.audio.pcm import SAMPLE_RATE, Samples, to_ms
from streams.engine import languages, text
from streams.engine.models.sources import Source
from streams.engine.recognizer import Abort, Hints, Reading, Run, thread_count
from streams.engine.whisper.words import Token, as_written, to_words

WEIGHTS, TOKENS, STUB = "model.int8.onnx", "tokens.txt", "stub.onnx"
# The model marks one frame for each token, so a token lasts until the next, or this long.
LONGEST_TOKEN_MS = 500


def build_sensevoice(sources: dict[str, Path], folder: Path) -> None:
    """Copies the files, and adds a stub that has the model's metadata but no weights."""
    import onnx

    for name, path in sources.items():
        shutil.copyfile(path, folder / name)
    stub = onnx.load(folder / WEIGHTS)
    stub.graph.CopyFrom(onnx.parser.parse_graph("stub (float x) => (float y) { y = Identity(x) }"))
    onnx.save(stub, folder / STUB)


class SenseVoice:
    device, incremental = "CPU", False

    def __init__(self, folder: Path, source: Source) -> None:
        # sherpa-onnx exits the process on a line of tokens that it can't parse.
        digest = hashlib.sha256((folder / TOKENS).read_bytes()).hexdigest()
        if digest not in (file.sha256 for file in source.files):
            raise ValueError(f"{TOKENS} does not have its recorded SHA-256")
        load = partial(OfflineRecognizer.from_sense_voice, tokens=str(folder / TOKENS))
        # Inverse text normalization also gives the punctuation.
        self._model = load(str(folder / WEIGHTS), num_threads=thread_count(), use_itn=True)
        # Only `set_config` changes the language, and it resets the feature settings of later
        # streams, whose Hamming window Python can't set again. So the stub makes the streams.
        self._stub = load(str(folder / STUB))
        self._lock = threading.Lock()

    def reader(self, hints: Hints) -> "SenseVoiceReader":
        return SenseVoiceReader(self._decode, hints)

    def _decode(self, audio: Samples, language: str | None) -> Any:
        stream = self._stub.create_stream()
        stream.accept_waveform(SAMPLE_RATE, audio)
        with self._lock:
            self._model.config.model_config.sense_voice.language = language or languages.AUTO
            self._model.recognizer.set_config(self._model.config)
            self._model.decode_stream(stream)
        # sherpa-onnx only logs a failure of the network, and leaves the result empty.
        if not stream.result.lang:
            raise RuntimeError("SenseVoice gave no result")
        return stream.result


@dataclass(frozen=True)
class SenseVoiceReader:
    """Reads the whole window every time, in one call that can't be interrupted."""

    decode: Callable[[Samples, str | None], Any]
    hints: Hints

    def read(self, audio: Samples, abort: Abort, *, settle_before: int = 0) -> Reading:
        abort.check()
        asked = languages.spoken(self.hints.language)
        result = self.decode(audio, asked if asked in languages.SENSEVOICE else None)
        heard = result.lang.strip("<|>")
        if heard == "nospeech" or not text.letters(result.text):
            return Reading("")
        tokens = _with_ends(_spaced(result.tokens, result.timestamps), to_ms(len(audio)))
        language = languages.as_expected(heard, [self.hints.language, *self.hints.expected])
        # sherpa-onnx gives no probabilities for this model.
        words = tuple(replace(w, confidence=None) for w in to_words(as_written(language, tokens)))
        return Reading(text.join(word.text for word in words), words=words, language=language)

    def runs(self, audio: Samples, abort: Abort) -> list[Run]:
        """It names one language for all that it reads, and reads a mixture of its own as it is."""
        reading = self.read(audio, abort)
        return [Run(0, len(audio), reading.language, lambda _: reading)] if reading.language else []


def _spaced(pieces: Sequence[str], starts: Sequence[float]) -> list[Token]:
    """Without the spaces that the model puts between Japanese words. Some are tokens alone."""
    tokens: list[Token] = []
    space, last = False, ""
    for piece, seconds in zip(pieces, starts, strict=True):
        space |= piece.startswith(" ")
        if letters := piece.strip():
            space &= not (text.UNSPACED.match(last) or text.UNSPACED.match(letters))
            tokens.append(Token(" " * space + letters, round(seconds * 1000)))
            space, last = False, letters[-1]
    return tokens


def _with_ends(tokens: Sequence[Token], end_ms: int) -> list[Token]:
    ended = []
    for token in reversed(tokens):
        ended.append(replace(token, end_ms=min(token.start_ms + LONGEST_TOKEN_MS, end_ms)))
        end_ms = token.start_ms if token.spoken else end_ms
    return ended[::-1]
