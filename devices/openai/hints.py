"""The languages and keywords that a caller names, in a file's request or a realtime session."""

from collections.abc import Iterable, Sequence

from common.http.replies import Json
from streams.engine import languages, text

MODEL = "gpt-transcribe"
# As at OpenAI, only the end of a long prompt counts.
LONGEST_PROMPT = 1000
MAX_KEYWORDS, LONGEST_KEYWORD = 100, 200


def one_language(named: Sequence[str]) -> str | None:
    """With several, the language of each passage is found."""
    several = len({*map(languages.normalize, named)}) > 1
    return languages.AUTO if several else next(iter(named), None)


def expected(named: Sequence[str]) -> tuple[str, ...]:
    codes = dict.fromkeys(map(languages.normalize, named))
    return tuple(code for code in codes if code != languages.AUTO)


def terms(keywords: Iterable[str]) -> tuple[str, ...]:
    cleaned = (text.clean_line(word[:LONGEST_KEYWORD]) for word in keywords)
    return (*dict.fromkeys(filter(None, cleaned)),)[:MAX_KEYWORDS]


def prompt(given: str, keywords: Sequence[str] = ()) -> str:
    """Whisper and a remote engine learn of keywords only from the prompt."""
    joined = f"{given.rstrip()[-LONGEST_PROMPT:]} {', '.join(keywords)}"
    return text.clean_line(joined)[-LONGEST_PROMPT:]


def heard(language: str | None) -> Json:
    """The reply's `languages`. It is empty where the language is not known."""
    known = [language] if language and language != languages.AUTO else []
    return {"languages": [{"code": languages.spoken(each)} for each in known]}
