"""The marks for speech that got no words, and the warnings that list their places."""

from collections.abc import Iterable, Sequence

from common.wording import clock
from streams.engine.events import Segment
from streams.engine.models.catalog import MULTILINGUAL

INAUDIBLE, FOREIGN = "[inaudible]", "[unknown language]"
WARNINGS = {
    INAUDIBLE: "Some speech could not be made out",
    FOREIGN: "Some speech seems to be in a language that no installed model knows",
}
REMEDY = f"{MULTILINGUAL.title} knows most languages, and the Models page has it."
NO_MODEL = f"This seems to be a language that no installed model knows. {REMEDY}"
MOST_LISTED = 10


def warnings(segments: Sequence[Segment]) -> list[str]:
    """One for each kind of mark that they hold."""
    return [
        f"{warning}, and is marked {mark}: {places}.{f' {REMEDY}' * (mark == FOREIGN)}"
        for mark, warning in WARNINGS.items()
        if (places := _places(mark, segments))
    ]


def lacks_model(said: Iterable[str]) -> bool:
    """Whether these warnings ask for a download."""
    return any(warning.startswith(WARNINGS[FOREIGN]) for warning in said)


def removed(text: str) -> str:
    return text.replace(INAUDIBLE, "").replace(FOREIGN, "").strip()


def _places(mark: str, segments: Sequence[Segment]) -> str:
    marks = [word for segment in segments for word in segment.words if mark in word.text]
    times = [*dict.fromkeys(f"{clock(w.start_ms)} to {clock(w.end_ms + 999)}" for w in marks)]
    more = f", and {len(times) - MOST_LISTED} more" if times[MOST_LISTED:] else ""
    return ", ".join(times[:MOST_LISTED]) + more
