"""The JSON that a chat model is asked for, and the notes in whatever it answers."""

import json
import re
from dataclasses import dataclass, field
from typing import Annotated, Any

from django.utils.text import capfirst
from pydantic import BaseModel, BeforeValidator, Field, ValidationError
from pydantic.alias_generators import to_snake

from common.outbound import completions
from meetings.errors import MeetingError
from streams.engine.text import clean_line, clean_text

MEANT_AS_JSON = re.compile(
    r'\A(?:\[\s*)?\{|"(?:title|summary|decisions|action_items|answer)"\s*:|\{\s*\}\W*\Z',
    re.IGNORECASE,
)
NEXT_OBJECT = re.compile(r'\{\s*["}]')
HEADING = re.compile(r"(?:#+|\**title:\**)\s*(.+)", re.IGNORECASE)
SECTION = re.compile(r"\W*(?:summary|decisions?|action items?)\W*", re.IGNORECASE)
BULLET = re.compile(r"^ *(?:[-*•]|\d{1,2}[.)]) +", re.MULTILINE)
NOTHING = re.compile(r"\W*(?:none|null|n/a|unknown|not specified)?\W*", re.IGNORECASE)
LIST_HEADING = re.compile(r"(?im)^\W*(decision|action item)s?\W*(?::|$)")


def items(value: object) -> list[str]:
    """A line for each thing that a value of any shape holds."""
    if isinstance(value, list):
        return [item for each in value for item in items(each)]
    if isinstance(value, dict):
        fields = [f"{name}: {text}" for name, each in value.items() if (text := _line(each))]
        return ["; ".join(fields)] if fields else []
    lines = (clean_line(each) for each in BULLET.split(str(value)))
    return [line for line in lines if not NOTHING.fullmatch(line)]


def _line(value: object) -> str:
    return "; ".join(items(value))


def _require_all(schema: dict[str, Any]) -> None:
    """Strict services demand it. The defaults are for replies that no schema has bound."""
    schema["required"] = list(schema["properties"])
    for each in schema["properties"].values():
        del each["default"]


Line = Annotated[str, BeforeValidator(_line)]
# Last, so that the model judges what it has written. Told of it, a small one makes it the title.
Refused = Annotated[bool, Field(description="Whether you declined to write the summary.")]


class Reply(BaseModel, extra="forbid", json_schema_extra=_require_all):
    """The docstring of a subclass would be sent to the model."""


class ActionItem(Reply):
    task: Line = ""
    owner: Line = ""
    due: Line = ""

    def __str__(self) -> str:
        if not (what := f"{self.task} (Due: {self.due})".lstrip() if self.due else self.task):
            return self.owner
        return f"**{self.owner}**: {what}" if self.owner else f"No owner named: {what}"


class SummaryReply(Reply):
    title: Line = ""
    summary: str = ""
    refused: Refused = False


class NotesReply(Reply):
    title: Line = ""
    summary: str = ""
    decisions: list[str] = []
    action_items: list[ActionItem] = []
    refused: Refused = False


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
        blocks = ["\n- ".join([f"{name}:", *lines]) for name, lines in self.lists.items() if lines]
        return clean_text("\n\n".join([self.summary, *blocks]))

    def add(self, name: str, lines: list[str]) -> None:
        self.lists[name] = list(dict.fromkeys([*self.lists.get(name, []), *filter(None, lines)]))

    def add_lists(self, other: "Notes") -> None:
        for name, lines in other.lists.items():
            self.add(name, lines)

    def add_paragraph(self, text: str) -> None:
        self.summary = clean_text(f"{self.summary}\n\n{text}")

    def add_written_lists(self) -> None:
        """Those that stand only in the summary, where a further summary would lose them."""
        given = {name for name, lines in self.lists.items() if lines}
        _, *sections = LIST_HEADING.split(self.summary)
        for kind, body in zip(sections[::2], sections[1::2], strict=True):
            if (name := f"{kind.capitalize()}s") not in given:
                self.add(name, items(body.lstrip("* ").splitlines()))


def read(answer: str) -> Notes:
    """Where no schema binds it, a model may wrap its JSON in prose, or write Markdown instead."""
    answer = completions.unfenced(answer)
    notes = _from_json(answer) if MEANT_AS_JSON.search(answer) else _from_prose(answer)
    if notes.markdown == "null" or not any(map(str.isalnum, notes.markdown)):
        raise MeetingError("The model's summary is empty.")
    return notes


def split_json(answer: str) -> tuple[list[dict[str, Any]], list[str]]:
    """The objects in an answer, and the prose around them."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_keeping_repeats)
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


def _keeping_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        fields[name] = [fields[name], value] if name in fields else value
    return fields


def _from_json(answer: str) -> Notes:
    notes, (objects, prose) = Notes(), split_json(answer)
    try:
        for fields in objects:
            for name, value in fields.items():
                _add_field(notes, name, value)
    except RecursionError:
        raise MeetingError("The model's answer is incomplete or broken JSON.") from None
    for text in prose:
        # Anything else around the JSON is a greeting.
        if BULLET.search(text) or LIST_HEADING.search(text):
            notes.add_paragraph(re.sub(r"```\w*", "", text))
    return notes


def _add_field(notes: Notes, name: str, value: object) -> None:
    """One that does not fit the schema becomes a list under its own name, so nothing is lost."""
    try:
        reply = NotesReply.model_validate({to_snake(name): value})
    except ValidationError:
        notes.add(capfirst(name.replace("_", " ")), items(value))
        return
    notes.title, notes.refused = notes.title or reply.title, notes.refused or reply.refused
    notes.add_paragraph(reply.summary)
    notes.add("Decisions", items(reply.decisions))
    notes.add("Action items", [*map(str, reply.action_items)])


def _from_prose(answer: str) -> Notes:
    first, _, rest = answer.partition("\n")
    heading = HEADING.fullmatch(first)
    if heading and not SECTION.fullmatch(heading[1]):
        return Notes(heading[1].strip("* "), rest)
    return Notes(summary=answer)
