"""A transcript's lines as the page shows them."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Set

from django.utils.html import format_html
from django.utils.safestring import SafeString

from common.wording import clock
from meetings.models import Entry
from meetings.templatetags.meeting_filters import colour, highlighted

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


def line_ids(entries: list[Entry]) -> Iterator[str]:
    """They stay the same from the live transcript to the complete one."""
    seen: Counter[str] = Counter()
    for entry in entries:
        place = f"at-{entry.start_ms}-{entry.source}"
        yield f"{place}-{seen[place]}" if seen[place] else place
        seen[place] += 1


def changed(
    entries: list[Entry], editable: bool, query: str, known: Set[str]
) -> Iterator[SafeString]:
    """The lines whose digest is not `known`, with the words of `query` highlighted."""
    after, last_label = "", None
    for line_id, entry in zip(line_ids(entries), entries, strict=True):
        turn, edited = "turn" * (entry.speaker != last_label), "edited" * entry.edited
        fields = {
            "id": line_id,
            "classes": " ".join(filter(None, (colour(entry.said_by, entry.speaker), turn, edited))),
            "entry": entry.id if editable else "",
            "start": entry.start_ms,
            "end": entry.end_ms,
            "seconds": entry.start_ms / 1000,
            "clock": clock(entry.start_ms),
            "label": entry.speaker,
            "remark": " · recognized" if entry.said_by and entry.said_by.recognized else "",
            "edit": "Edit or restore the edited line" if edited else "Edit the line",
        }
        if (own := digest((fields, entry.text))) not in known:
            text = highlighted(entry.text, query) if query else entry.text
            tools = format_html(TOOLS, **fields) if editable else ""
            yield format_html(LINE, after=after, digest=own, text=text, tools=tools, **fields)
        after, last_label = line_id, entry.speaker
