"""Finds the final answer in a chat completion."""

import json
import re
from typing import Any

from common.outbound.endpoint import ServiceError

CUT_OFF = "The model's answer was cut off at its length limit. Give it a larger context."
UNFINISHED = {
    "length": CUT_OFF,
    "model_length": CUT_OFF,
    "content_filter": "The service's content filter stopped the answer.",
    "error": "The service failed before the answer was whole.",
}
STILL_THINKING = "The model stopped while it was still thinking, and gave no answer."
TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
# Tags, Mistral's brackets, and the channels of gpt-oss and Gemma.
OPENING = rf"<{TAG}>|\[THINK\]|<\|channel\|?>\s*(?:analysis|commentary|thought)"
CLOSING = (
    rf"</{TAG}>|\[/THINK\]|<channel\|>|<\|channel\|>\s*final.{{0,40}}?<\|message\|>|assistantfinal"
)
# Some templates open the thought themselves, so an answer may hold only its end.
THOUGHT = re.compile(
    rf"(?:{OPENING}).*?(?:{CLOSING}|(?P<unclosed>\Z))|\A(?:(?!{OPENING}).)*?(?:{CLOSING})",
    re.DOTALL | re.IGNORECASE,
)
MAX_THOUGHTS = 20
TURN_MARKS = re.compile(r"\A\s*<\|start\|>assistant|<\|(?:end|return)\|>\s*\Z")
WRAPPING_FENCE = re.compile(r"```\w*\s(.*?)(?:```)?", re.DOTALL)


def content(reply: Any) -> str:
    """What the model says, without its thinking. Raises ServiceError where that is no answer."""
    try:
        choice = reply["choices"][0]
        if problem := UNFINISHED.get(choice.get("finish_reason")):
            raise ServiceError(problem)
        return _without_thoughts(TURN_MARKS.sub("", _text_of(choice["message"])))
    except (LookupError, TypeError, AttributeError):
        raise ServiceError("The service gave no answer.") from None


def unfenced(answer: str) -> str:
    """Small models wrap a whole answer in a Markdown code block."""
    fenced = answer.count("```") <= 2 and WRAPPING_FENCE.fullmatch(answer)
    return fenced[1].strip() if fenced else answer


def _text_of(message: Any) -> str:
    said = message.get("content")
    parts = said if isinstance(said, list) else [{"text": said}]
    if any(each.get("refusal") for each in (message, *parts)):
        raise ServiceError("The model refused.")
    texts = [part["text"] for part in parts if part.get("type", "text") == "text"]
    if parts and not texts:
        raise ServiceError(STILL_THINKING)
    return "".join(texts)


def _without_thoughts(text: str) -> str:
    for _ in range(MAX_THOUGHTS):
        # In whole JSON, a mark is only quoted.
        if _is_json(text) or not (thought := THOUGHT.search(text)):
            return text
        if thought["unclosed"] is not None:
            break
        text = text[: thought.start()] + text[thought.end() :]
    raise ServiceError(STILL_THINKING)


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(unfenced(text.strip()), strict=False), dict | list)
    except (ValueError, RecursionError):
        return False
