"""A finished transcription in each `response_format`."""

import json

from django.conf.locale import LANG_INFO
from django.http import HttpResponse

from common.http.replies import Json, json_reply
from devices.openai import probabilities
from streams import subtitles
from streams.engine import languages
from streams.engine.events import Final, Segment, Word
from streams.transcript import warnings_of

TRANSLATION_FORMATS = ("json", "text", "srt", "vtt", "verbose_json")
FORMATS = (*TRANSLATION_FORMATS, "diarized_json")
PLAIN_TEXT = "text/plain; charset=utf-8"
# Whisper's other diagnostics. A segment exists only where speech was heard. Typed clients insist
# on the fields.
NO_DIAGNOSTICS = {
    "seek": 0,
    "tokens": [],
    "temperature": 0.0,
    "compression_ratio": 1.0,
    "no_speech_prob": 0.0,
}


def reply(
    final: Final, response_format: str, language: str, *, words: bool, extra: Json
) -> HttpResponse:
    """`extra` has more fields for the JSON formats."""
    if response_format == "json":
        response = json_reply({"text": final.text, **extra, **warnings_of(final)})
    elif response_format == "verbose_json":
        response = json_reply({**_verbose(final, language, words), **extra})
    elif response_format == "diarized_json":
        about = {"task": "transcribe", "duration": final.duration_ms / 1000, "text": final.text}
        response = json_reply({**about, **extra, **warnings_of(final)})
    elif response_format == "text":
        response = HttpResponse(f"{final.text}\n", content_type=PLAIN_TEXT)
    else:
        written = subtitles.WRITERS[response_format](subtitles.cues(final.segments))
        response = HttpResponse(written, content_type=PLAIN_TEXT)
    if final.warnings:
        # Text and subtitles have no other place for them.
        response["X-Hex-Warnings"] = json.dumps(final.warnings)
    return response


def _verbose(final: Final, language: str, words: bool) -> Json:
    timed_words = [
        {"word": word.text, **_times(word), "probability": word.confidence}
        for segment in final.segments
        for word in segment.words
    ]
    return {
        "task": "transcribe",
        "language": _name_of(languages.spoken(final.language or language)),
        "duration": final.duration_ms / 1000,
        "text": final.text,
        "segments": [_segment(segment) for segment in final.segments],
        **({"words": timed_words} if words else {}),
        **warnings_of(final),
    }


def _segment(segment: Segment) -> Json:
    diagnostics = {**NO_DIAGNOSTICS, "avg_logprob": probabilities.avg_logprob(segment)}
    return {"id": segment.index, **_times(segment), "text": segment.text, **diagnostics}


def _times(spoken: Segment | Word) -> Json:
    return {"start": spoken.start_ms / 1000, "end": spoken.end_ms / 1000}


def _name_of(code: str) -> str:
    """Parakeet does not say what it heard, so its language is unknown unless one was set."""
    others = {"zh": "chinese", languages.AUTO: "unknown"}
    return others.get(code) or str(LANG_INFO.get(code, {}).get("name", code)).lower()
