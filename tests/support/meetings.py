import json
import re
from contextlib import closing

from streams.audio import pcm
from tests.support.hex import eventually
from tests.support.speech import encode, silence


def show(hex, name, *options):
    return json.loads(hex("meetings", "show", name, "--json", *options))


def listed(hex, *options):
    return json.loads(hex("meetings", "list", "--json", *options))


def once(hex, name, status="complete"):
    # The row is polled first, because a command in a loop takes a core from the server.
    row = "SELECT 1 FROM meetings_meeting WHERE id = ? AND status = ?"
    eventually(lambda: hex.query(row, name, status))
    return eventually(lambda: (shown := show(hex, name))["meeting"]["status"] == status and shown)


def imported(hex, samples, *options):
    return hex("meetings", "import", "-", *options, stdin=encode(samples))


def cut_short(hex, microphone, output):
    """A recording of which only the tracks are left. The next `hex start` transcribes it."""
    folder = hex.data / "meetings" / "1700000000000-1"
    folder.mkdir(parents=True)
    (folder / "microphone.pcm").write_bytes(pcm.to_s16le(microphone))
    (folder / "system.pcm").write_bytes(pcm.to_s16le(output))
    hex("meetings", "rebuild")
    return folder.name


def stored_meeting(*lines, **fields):
    """A complete meeting in pytest's own database, with its files."""
    # The benchmarks use this module too, and have not set Django up.
    from meetings import storage
    from meetings.models import Kind, Meeting, Status

    meeting = Meeting.begin("", Status.TRANSCRIBING, 60_000)
    meeting.folder.mkdir(parents=True)
    for start_ms, text in enumerate(lines or ["We agreed."]):
        meeting.entries.create(source="system", start_ms=start_ms, end_ms=start_ms + 1, text=text)
    storage.complete(meeting)
    meeting.cancel(Kind.NOTES)
    storage.revise(meeting, **fields)
    return meeting


def start_job(job, **progress):
    """Makes it look as if this process were at work on it."""
    assert job.claim()
    job.change(state="running", **progress)
    return job


def jobs(hex, kind):
    """The state of each job of this kind."""
    return [state for (state,) in hex.query("SELECT state FROM meetings_job WHERE kind = ?", kind)]


class Feed:
    """A subscriber of `/events`."""

    def __init__(self, hex, after=None, **options):
        headers = {"Last-Event-ID": after} if after else {}
        self._events = hex.events("/events", headers=headers, **options)
        self.close, self.last_id = self._events.close, None
        assert self._events.response.status == 200
        self._block()

    def __next__(self):
        while (fields := self._block()) and not fields.get("event", "").startswith("meeting."):
            pass
        return (fields["event"], json.loads(fields["data"])["id"]) if fields else None

    def _block(self):
        fields = {}
        while (line := self._events.response.readline().decode()).strip("\n"):
            name, value = re.match(r"(\w*):? ?(.*)", line).groups()
            fields[name] = value
        self.last_id = fields.get("id", self.last_id)
        return fields


def all_news(hex):
    """Every event of the last day. A meeting imported for the purpose marks the end."""
    with closing(Feed(hex, "0")) as feed:
        mark = imported(hex, silence(0.5))
        return list(iter(lambda: next(feed), ("meeting.finished", mark)))
