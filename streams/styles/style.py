"""The styles, and the kinds of change that they make."""

from enum import StrEnum


class Style(StrEnum):
    PROSE = "prose"
    CHAT = "chat"
    TERMINAL = "terminal"
    VERBATIM = "verbatim"

    @property
    def label(self) -> str:
        return self.capitalize()


class Change(StrEnum):
    """The owner can turn each of these off."""

    FILLERS = "fillers"
    STUTTERS = "stutters"
    CORRECTIONS = "corrections"
    PUNCTUATION = "punctuation"
    NUMBERS = "numbers"
    ADDRESSES = "addresses"
    LAYOUT = "layout"

    @property
    def label(self) -> str:
        return _LABELS[self]


ALL = frozenset(Change)

_LABELS = {
    Change.FILLERS: "Drop fillers, such as “um”",
    Change.STUTTERS: "Drop stutters, such as “we should, we should”",
    Change.CORRECTIONS: "Apply corrections, such as “Tuesday, no, Wednesday” and “scratch that”",
    Change.PUNCTUATION: "Obey spoken punctuation, symbols, new lines and bullet points",
    Change.NUMBERS: "Write numbers, money, dates and times in figures",
    Change.ADDRESSES: "Write email and web addresses",
    Change.LAYOUT: "Lay out greetings, sign-offs and numbered lists, in prose",
}
