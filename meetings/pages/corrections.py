"""The forms in which the owner corrects a meeting's title and its words."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from meetings import storage
from meetings.corrections import editing
from meetings.errors import LINE_CHANGED, LINE_GONE, Conflict, MeetingError
from meetings.models import LONGEST_TITLE, Entry, clean_title
from meetings.pages.dialogs import Dialog


class Editor(Dialog):
    """A text edited in place. The form carries the text that it began with, as `expected`."""

    def stored_text(self) -> str:
        raise NotImplementedError

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        stored, entered = self.stored_text(), context.get("entered", {})
        return context | {
            "view": self,
            "stored": stored,
            "text": entered.get("text", stored),
            "conflict": entered.get("expected", stored) != stored,
        }


class EditTitle(Editor):
    template_name = "meetings/edit_title.html"
    max_length = LONGEST_TITLE

    def stored_text(self) -> str:
        return self.meeting.title

    def act(self, form: QueryDict) -> None:
        self.meeting.refresh_from_db()
        title, stored = clean_title(form.get("text", "")), self.stored_text()
        if title in (stored, self.meeting.given_title):
            return
        if stored != form.get("expected"):
            raise Conflict("The title was changed somewhere else.")
        storage.rename(self.meeting, title)


class EditLine(Editor):
    template_name = "meetings/edit_line.html"

    def load(self, **ids: int) -> None:
        self.entry: Entry | None = self.meeting.entries.filter(id=ids["entry_id"]).first()

    def stored_text(self) -> str:
        return self.entry.text if self.entry else ""

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, entry=self.entry)

    def act(self, form: QueryDict) -> None:
        if not self.entry:
            raise MeetingError(LINE_GONE)
        expected = form.get("expected", "")
        if "restore" not in form:
            editing.edit(self.entry, form.get("text", ""), expected)
        elif self.entry.edited and self.entry.text != expected:
            raise Conflict(LINE_CHANGED)
        else:
            editing.restore(self.entry)


class ReplaceWord(Dialog):
    template_name = "meetings/replace_word.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        entered = context.get("entered", self.request.GET)
        try:
            count = editing.occurrences(self.meeting, entered.get("word", ""))
        except MeetingError:
            count = None
        return context | {"entered": entered, "count": count}

    def act(self, form: QueryDict) -> None:
        word, replacement = form.get("word", ""), form.get("replacement", "")
        if not editing.occurrences(self.meeting, word):
            raise MeetingError("That word is not in this transcript.")
        self.replaced = editing.replace(self.meeting, word, replacement, "vocabulary" in form)

    def outcome(self, request: HttpRequest) -> HttpResponse:
        return render(request, "meetings/replaced.html", {"count": self.replaced})


class RestoreAll(Dialog):
    template_name = "meetings/restore_all.html"

    def stored(self) -> dict[str, str]:
        return {"edits": editing.digest(self.meeting)}

    def act(self, form: QueryDict) -> None:
        if (edits := self.stored()["edits"]) not in ("", form.get("edits_was", edits)):
            raise Conflict("Lines were edited since you were asked. This drops them too.")
        editing.restore_all(self.meeting)
