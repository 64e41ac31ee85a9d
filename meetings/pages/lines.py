"""A transcript's lines as the page shows them."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.html import format_html
from django.utils.safestring import SafeString

from common.wording import clock
from meetings.models import Entry
from meetings.templatetags.meeting_search import highlighted
from meetings.templatetags.meeting_speakers import colour

# Not in a template, since a long meeting has thousands of lines and these are quicker to fill.
LINE = (
    '<li id="{id}" class="{classes}" data-entry="{entry}" data-start="{start}" data-end="{end}"'
    ' data-after="{after}" data-digest="{digest}">'
    '<a class="time" href="#t={seconds}">{clock}</a>'
    '<span class="who"><bdi>{label}</bdi><small>{remark}</small></span>'
    '<p dir="auto">{text}</p><span class="tools">{tools}</span></li>'
)
TOOLS = (
    '<button id="edit-{entry}" class="icon edit" aria-label="{edit} at {clock}" title="{edit}">'
    '</button><button id="line-{entry}" class="icon reassign" title="Change the speaker"'
    ' aria-label="Change who spoke at {clock}" data-dialog="lines/{entry}/speaker/"></button>'
)


def digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Line:
    id: str
    """Stays the same from the live transcript to the complete one."""

    entry_id: int | None
    """None while the line can't be corrected."""

    start_ms: int
    end_ms: int
    text: str
    label: str
    colour: str
    recognized: bool
    edited: bool
    begins_turn: bool

    def html(self, after: str, query: str) -> SafeString:
        """`after` is the id of the line before it. The words of `query` are highlighted."""
        shared = {"entry": self.entry_id or "", "clock": clock(self.start_ms)}
        edit = "Edit or restore the edited line" if self.edited else "Edit the line"
        classes = self.colour, "turn" if self.begins_turn else "", "edited" if self.edited else ""
        return format_html(
            LINE,
            id=self.id,
            classes=" ".join(filter(None, classes)),
            start=self.start_ms,
            end=self.end_ms,
            after=after,
            digest=digest(self),
            seconds=self.start_ms / 1000,
            label=self.label,
            remark=" · recognized" if self.recognized else "",
            text=highlighted(self.text, query) if query else self.text,
            tools=format_html(TOOLS, edit=edit, **shared) if self.entry_id else "",
            **shared,
        )


def of(entries: list[Entry], editable: bool) -> Iterator[Line]:
    seen: Counter[str] = Counter()
    last_label = None
    for entry in entries:
        place, label = f"at-{entry.start_ms}-{entry.source}", entry.speaker
        yield Line(
            id=f"{place}-{seen[place]}" if seen[place] else place,
            entry_id=entry.id if editable else None,
            start_ms=entry.start_ms,
            end_ms=entry.end_ms,
            text=entry.text,
            label=label,
            colour=colour(entry.said_by, label),
            recognized=bool(entry.said_by and entry.said_by.recognized),
            edited=entry.edited,
            begins_turn=label != last_label,
        )
        seen[place] += 1
        last_label = label
