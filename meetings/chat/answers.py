"""Reads a chat model's answer, and refuses one that is cut short or says nothing."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from common.outbound import completions
from common.outbound.services import ServiceError
from meetings.errors import MeetingError
from meetings.models import clean_text
from streams.engine.text import clean_line

MEANT_AS_JSON = re.compile(
    r'\A(?:\[\s*)?\{|"(?:title|summary|decisions|action_items|answer)"\s*:|\{\s*\}\W*\Z',
    re.IGNORECASE,
)
NEXT_OBJECT = re.compile(r'\{\s*["}]')
HEADING = re.compile(r"(?:#+|\**title:\**)\s*(.+)", re.IGNORECASE)
BULLET = re.compile(r"^ *(?:[-*•]|\d{1,2}[.)]) +", re.MULTILINE)
NOTHING = re.compile(r"\W*(?:none|null|n/a|unknown|not specified)?\W*", re.IGNORECASE)

DECISIONS, ACTION_ITEMS = "Decisions", "Action items"
NO_OWNER = "No owner named"
# What models call things when no schema binds them.
SUMMARY_NAMES = "Summary", "Meeting summary", "Overview", "Notes", "Meeting notes", "Meeting"
LIST_NAMES = {
    **dict.fromkeys(("Decisions", "Decision", "Key decisions", "Decisions made"), DECISIONS),
    **dict.fromkeys(("Action items", "Action item", "Actions", "Tasks", "Todos"), ACTION_ITEMS),
}
OWNER_NAMES = "Owner", "Owners", "Assignee", "Assigned to", "Responsible", "Who", "Person", "Name"
TEXT_NAMES = "Task", "Action", "Decision", "Item", "Description", "Text", "What"


@dataclass
class Notes:
    title: str = ""
    summary: str = ""
    lists: dict[str, list[str]] = field(default_factory=dict)
    """The items under each heading."""

    refused: bool = False
    """The model's own word for it."""

    @property
    def markdown(self) -> str:
        blocks = [f"{name}:\n{_bullets(items)}" for name, items in self.lists.items() if items]
        return clean_text("\n\n".join([self.summary, *blocks]))

    def add(self, name: str, items: list[str]) -> None:
        self.lists[name] = list(dict.fromkeys([*self.lists.get(name, []), *items]))

    def add_lists(self, other: "Notes") -> None:
        for name, items in other.lists.items():
            self.add(name, items)

    def add_paragraph(self, text: str) -> None:
        self.summary = clean_text(f"{self.summary}\n\n{text}")


def content(reply: Any) -> str:
    """What a chat completion says, without the model's thinking."""
    try:
        return clean_text(completions.content(reply))
    except ServiceError as error:
        raise MeetingError(str(error)) from None


def read(answer: str) -> Notes:
    """Small models wrap their JSON in prose, shape it their own way, or write Markdown instead."""
    answer = completions.unfenced(answer)
    notes = _from_json(answer) if MEANT_AS_JSON.search(answer) else _from_prose(answer)
    if notes.markdown == "null" or not any(map(str.isalnum, notes.markdown)):
        raise MeetingError("The model's summary is empty.")
    return notes


def split_json(answer: str) -> tuple[list[dict[str, Any]], list[str]]:
    """The objects in an answer, with their fields' names as words, and the prose around them."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_fields)
    objects, prose, end = [], [], 0
    try:
        start = answer.index("{")
        while start >= 0:
            prose.append(answer[end:start])
            found, end = decoder.raw_decode(answer, start)
            objects.append(found)
            start = following.start() if (following := NEXT_OBJECT.search(answer, end)) else -1
    except (ValueError, RecursionError):
        raise MeetingError("The model's answer is incomplete or broken JSON.") from None
    return objects, [*prose, answer[end:]]


def as_list(value: object) -> str:
    return _bullets(_items(value))


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`actionItems` and `action_items` become `Action items`. A repeated field keeps each value."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        words = re.sub(r"_|(?<=[a-z]{3})(?=[A-Z])", " ", key).strip(" :")
        known = words.capitalize() in (*SUMMARY_NAMES, *LIST_NAMES, *OWNER_NAMES, *TEXT_NAMES)
        # Any other may be a person's name, which keeps its capitals.
        name = words.capitalize() if known or words.isalpha() else words[:1].upper() + words[1:]
        fields[name] = [fields[name], value] if name in fields else value
    return fields


def _from_json(answer: str) -> Notes:
    notes, (objects, prose) = Notes(), split_json(answer)
    try:
        for fields in objects:
            _gather(notes, fields)
    except RecursionError:
        raise MeetingError("The model's answer is incomplete or broken JSON.") from None
    for text in prose:
        # Anything else around the JSON is a greeting.
        if BULLET.search(text) or re.search(r"(?im)^\W*(?:decisions?|action items?)\W*:", text):
            notes.add_paragraph(re.sub(r"```\w*", "", text))
    return notes


def _gather(notes: Notes, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        if name in ("Title", "Meeting title") and not notes.title:
            notes.title = "; ".join(_items(value))
        elif name == "Refused":
            notes.refused = str(value).lower() == "true"
        elif isinstance(value, dict) and (name in SUMMARY_NAMES or "Summary" in value):
            _gather(notes, value)
        elif name in SUMMARY_NAMES:
            notes.add_paragraph(value if isinstance(value, str) else as_list(value))
        else:
            heading = LIST_NAMES.get(name, name)
            notes.add(heading, _items(value, need_owners=heading == ACTION_ITEMS))


def _items(value: object, need_owners: bool = False) -> list[str]:
    """A line for each thing that a value of any shape holds."""
    if isinstance(value, list):
        return [item for each in value for item in _items(each, need_owners)]
    if isinstance(value, dict):
        if value.keys() & {*OWNER_NAMES, *TEXT_NAMES}:
            return _record(value, need_owners)
        return [f"{name}: {item}" for name, each in value.items() for item in _items(each)]
    lines = (clean_line(each) for each in BULLET.split(str(value)))
    return [line for line in lines if not NOTHING.fullmatch(line)]


def _record(fields: dict[str, Any], need_owner: bool) -> list[str]:
    """As `**Ana**: Send the plan (Due: Friday)`."""
    texts = {name: text for name, value in fields.items() if (text := "; ".join(_items(value)))}
    owner = next((texts.pop(name) for name in OWNER_NAMES if name in texts), "")
    what = [texts.pop(name) for name in TEXT_NAMES if name in texts]
    details = "; ".join(f"{name}: {text}" for name, text in texts.items())
    if not (what or details):
        return [owner] if owner else []
    line = f"{'; '.join(what)} ({details})" if what and details else "; ".join(what) or details
    if owner:
        return [f"**{owner}**: {line}"]
    return [f"{NO_OWNER}: {line}" if need_owner else line]


def _from_prose(answer: str) -> Notes:
    first, _, rest = answer.partition("\n")
    heading = HEADING.fullmatch(first)
    if heading and heading[1].strip("*: ").capitalize() not in (*LIST_NAMES, "Summary"):
        return Notes(heading[1].strip("* "), rest)
    return Notes(summary=answer)


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
