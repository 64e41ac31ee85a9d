"""What the owner does on the dashboard. Each request goes into the ledger before it is sent."""

import itertools
import threading
import time
from collections import Counter
from contextlib import contextmanager
from urllib.parse import urlencode

import numpy as np

from benchmarks.kills.ledger import Recording
from benchmarks.kills.rows import Rows
from streams.audio import pcm
from tests.support.speech import encode, join, silence
from tests.support.visitor import Visitor

# An uploaded file has two phrases, far enough apart that each is stored as a line of its own.
PHRASES, PHRASE_SECONDS, MARGIN_SECONDS = 2, 1.5, 3
PART_MS = round(1000 * (PHRASE_SECONDS + 2 * MARGIN_SECONDS))


def file_of_phrases(speech):
    length = pcm.from_seconds(PHRASE_SECONDS)
    pieces = speech[: len(speech) // length * length].reshape(-1, length)
    phrase = pieces[np.median(np.abs(pieces), axis=1).argmax()]
    return encode(np.tile(join(silence(MARGIN_SECONDS), phrase, silence(MARGIN_SECONDS)), PHRASES))


class Owner:
    def __init__(self, server, ledger, speech):
        self.server, self.ledger, self._file = server, ledger, file_of_phrases(speech)
        self.recording = None
        self.unanswered, self._one_edit = Counter(), threading.Lock()
        self._numbers, self._headers = itertools.count(1), None

    def sign_in(self):
        """Once, since a kill must not sign anyone out."""
        if not self._headers:
            visitor = Visitor(self.server).sign_in()
            token = visitor.csrf("/dashboard/meetings/")
            self._headers = {**visitor.headers, "X-CSRFToken": token}

    def start_recording(self):
        recording = self.recording = Recording(f"Recording {next(self._numbers)}")
        place = self._post("start/", title=recording.title).headers["Location"]
        recording.id, recording.accepted_at = place.split("/")[-2], time.time()
        assert recording.id != "meetings", "The recording was refused"
        self.ledger.accepted["Recordings"] += 1

    def stop_recording(self):
        self.recording.stop_asked_at = time.time()
        self._post("stop/")

    def upload(self, chance=None):
        name = f"File {next(self._numbers)}.wav"
        self.ledger.uploads[name] = False
        with self._awaiting("upload"):
            self._post(f"files/upload/?{urlencode({'name': name})}", self._file)
        self.ledger.uploads[name] = True
        self.ledger.accepted["Files"] += 1

    def find_speakers(self, chance):
        if meeting := self._pick(chance, Rows(self.server.data)):
            count = chance.randint(1, PHRASES)
            cell = meeting["id"], "meeting", meeting, "speaker_count"
            if self._change(*cell, count, "speakers/", count=count):
                self.ledger.accepted["Searches for speakers"] += 1

    def ask_for_notes(self, chance):
        if meeting := self._pick(chance, Rows(self.server.data)):
            name, written_at = meeting["id"], meeting["notes_at_ms"]
            self.ledger.notes_asked[name] += 1
            self._post(f"{name}/notes/", replaces=written_at or "")
            self.ledger.notes_after[name] = written_at or 0
            self.ledger.accepted["Requests for notes"] += 1

    def transcribe_again(self, chance):
        rows = Rows(self.server.data)
        meeting = self.unedited(rows)
        reply = self._post(f"{meeting['id']}/again/", model="parakeet_v3")
        assert "HX-Trigger" in reply.headers, "Transcribing again was refused"
        self.ledger.replaced_lines |= {line["id"] for line in rows.lines(meeting)}
        self.ledger.accepted["New transcripts"] += 1

    def unedited(self, rows):
        """The first file's meeting, which is only transcribed again, since that drops edits."""
        return rows.one("meeting", id=rows.one("upload", name="File 1.wav")["meeting_id"])

    def edit(self, chance):
        with self._one_edit:
            self._edit(chance)

    def delete(self, meeting):
        self._post(f"{meeting}/delete/")

    def _edit(self, chance):
        rows = Rows(self.server.data)
        if not (meeting := self._pick(chance, rows)):
            return
        name, text = meeting["id"], f"edit{next(self._numbers)}"
        edits = [lambda: self._retitle(meeting, text), lambda: self._bookmark(meeting, chance)]
        if lines := rows.lines(meeting):
            edits += 2 * [lambda: self._correct(chance.choice(lines), text)]
        if speakers := [s for s in rows.all("speaker", meeting_id=name) if s["number"]]:
            edits.append(lambda: self._name(chance.choice(speakers), text))
        with self._awaiting("edit"):
            self.ledger.accepted["Edits"] += chance.choice(edits)()

    def _retitle(self, meeting, text):
        cell = meeting["id"], "meeting", meeting, "given_title"
        return self._change(*cell, text, "title/", text=text, expected=meeting["given_title"])

    def _correct(self, line, text):
        cell = line["meeting_id"], "entry", line, "text"
        return self._change(*cell, text, f"lines/{line['id']}/", text=text, expected=line["text"])

    def _name(self, speaker, text):
        cell = speaker["meeting_id"], "speaker", speaker, "name"
        return self._change(*cell, text, f"speakers/{speaker['id']}/", name=text)

    def _bookmark(self, meeting, chance):
        second = chance.randint(0, (meeting["ended_ms"] - meeting["timestamp_ms"]) // 1000)
        assert b"Bookmarked" in self._post(f"{meeting['id']}/bookmarks/add/", at=second).body
        self.ledger.bookmarks.add((meeting["id"], 1000 * second))
        return True

    def _change(self, meeting, table, row, column, value, path, /, **form):
        """False if the form refuses, as when a search has just replaced that speaker."""
        cell, values = (meeting, table, row["id"], column), self.ledger.values
        before = values.get(cell)
        # A search may drop a speaker who has no name yet.
        values[cell] = {*(before or {row[column], row[column] or None}), value}
        if accepted := "HX-Trigger" in self._post(f"{meeting}/{path}", **form).headers:
            values[cell] = {value}
        elif before:
            values[cell] = before
        else:
            del values[cell]
        return accepted

    def _pick(self, chance, rows):
        complete = [m for m in rows.all("meeting", status="complete") if m != self.unedited(rows)]
        return chance.choice(complete) if complete else None

    @contextmanager
    def _awaiting(self, what):
        """A request that a kill cuts off stays counted."""
        self.unanswered[what] += 1
        yield
        self.unanswered[what] -= 1

    def _post(self, path, body=None, /, **form):
        kind = "application/octet-stream" if body else "application/x-www-form-urlencoded"
        origin = f"http://127.0.0.1:{self.server.port}"
        reply = self.server.post(
            f"/dashboard/meetings/{path}",
            body or urlencode(form).encode(),
            token=None,
            headers={**self._headers, "Content-Type": kind, "Origin": origin},
        )
        assert reply.status in (200, 202, 302), f"{path} answered {reply.status}"
        return reply
