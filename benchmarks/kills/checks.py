"""Holds a data folder to the ledger. Each check yields its faults, with a few words on each."""

import json
import re
from itertools import pairwise

import av

from benchmarks.kills.ledger import Fault
from benchmarks.kills.owner import PART_MS, PHRASES
from benchmarks.kills.rows import connect

MANIFEST = "hexsite-meeting.json"
MEETING_FILES = {MANIFEST, "transcript.json", "transcript.md", "audio.ogg"}
DATA_FILES = re.compile(
    r"meetings|hexsite\.sqlite3(-wal|-shm)?|hexsite[a-z-]*\.lock|hexsite-secret-key"
    r"|local-api\.json|hexsite-(control\.json|clock\.json|uploads|spare|erased)"
)
MARKDOWN_LINE = re.compile(r"^(?:\*\*(.+)\*\* )?\[[\d:]+\] (.*)$", re.MULTILINE)
OPUS_FRAME_MS = 20


def at_any_moment(data, rows, ledger):
    yield from soundness(data)
    yield from uploads(data, rows, ledger.uploads)
    yield from edits(rows, ledger)
    for name in ledger.recordings:
        if not rows.one("meeting", id=name):
            yield Fault.LOST, f"recording {name}"
    for meeting in rows.all("meeting"):
        name = meeting["id"]
        if name not in ledger.recordings and not rows.one("upload", meeting_id=name):
            yield Fault.DOUBLED, f"nobody asked for {name}"
        for source in "microphone", "system":
            lines = [line for line in rows.lines(meeting) if line["source"] == source]
            if any(first["end_ms"] > second["start_ms"] for first, second in pairwise(lines)):
                yield Fault.DOUBLED, f"lines of {name} overlap"
    # A meeting's files may lag behind only while its row says so.
    for meeting in rows.all("meeting", status="complete", files_stale=0):
        yield from files(data / "meetings" / meeting["id"], rows, meeting)


def at_rest(data, rows, ledger):
    """For a server that has had the time to finish everything."""
    for name in rows.unfinished():
        yield Fault.STUCK, f"{name} is unfinished"
    for job in rows.all("job", kind="import", state="failed"):
        yield Fault.STUCK, f"upload {job['upload_id']}: {job['problem']}"
    if ledger.replaced_lines & {line["id"] for line in rows.all("entry")}:
        yield Fault.LOST, "a new transcript"
    for meeting in rows.all("meeting"):
        recording = ledger.recordings.get(meeting["id"])
        if meeting["status"] == "complete":
            yield from results(rows, ledger, meeting)
            yield from audio(data / "meetings" / meeting["id"], meeting, recording)
        # A kill before Start was answered may leave a meeting with nothing to transcribe.
        elif not recording or recording.accepted_at or recording.kept_ms:
            yield Fault.STUCK, f"{meeting['id']} is {meeting['status']}: {meeting['warnings']}"
    yield from leftovers(data, rows)


def soundness(data):
    with connect(data) as database:
        if (found := database.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
            yield Fault.DATABASE, found
        if database.execute("PRAGMA foreign_key_check").fetchone():
            yield Fault.DATABASE, "a row refers to one that is gone"


def uploads(data, rows, promised):
    for name, accepted in promised.items():
        found = rows.all("upload", name=name)
        if len(found) > 1:
            yield Fault.DOUBLED, name
        if accepted and not found:
            yield Fault.LOST, name
    for upload in rows.all("upload"):
        if rows.one("job", upload_id=upload["id"], state="failed"):
            continue
        places = [f"{upload['meeting_id']}/{name}" for name in ("microphone.pcm", "audio.ogg")]
        places.append(f".hexsite-upload-{upload['id']}")
        if not any((data / "meetings" / place).exists() for place in places):
            yield Fault.LOST, f"the audio of {upload['name']}"


def edits(rows, ledger):
    for (meeting, table, row, column), allowed in ledger.values.items():
        if (held := rows.one(table, id=row).get(column)) not in allowed:
            yield Fault.LOST, f"{table} {column} of {meeting} is {held}, not one of {allowed}"
    for meeting, at_ms in ledger.bookmarks:
        if (count := len(rows.all("bookmark", meeting_id=meeting, at_ms=at_ms))) != 1:
            yield Fault.DOUBLED if count else Fault.LOST, f"a bookmark of {meeting}"


def files(folder, rows, meeting):
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        transcript = json.loads((folder / "transcript.json").read_bytes())["entries"]
        markdown = (folder / "transcript.md").read_text()
    except (OSError, ValueError) as error:
        yield Fault.FILES, f"{folder.name}: {error}"
        return
    lines, speakers = rows.lines(meeting), manifest.get("speakers", [])
    labels = [_label(rows.one("speaker", id=line["said_by_id"])) for line in lines]
    texts = [line["text"] for line in lines]
    marks = sorted(mark["at_ms"] for mark in rows.all("bookmark", meeting_id=meeting["id"]))
    columns = "status", "ended_ms", "given_title", "notes_summary", "notes_at_ms"
    if not rows.pending(kind="speakers", meeting_id=meeting["id"]):
        columns += ("speaker_count",)
    listed = manifest.get("entries", [])
    pairs = {
        "the manifest's meeting": (
            _only([manifest["meeting"]], *columns),
            _only([meeting], *columns),
        ),
        "the manifest's lines": (_timed(listed), _timed(lines)),
        "the manifest's speakers": (
            [None if e["speaker"] is None else _label(speakers[e["speaker"]]) for e in listed],
            labels,
        ),
        "the manifest's bookmarks": ([mark["at_ms"] for mark in manifest["bookmarks"]], marks),
        "transcript.json's lines": (_timed(transcript), _timed(lines)),
        "transcript.json's speakers": ([entry["speaker"] for entry in transcript], labels),
        "transcript.md's title": (markdown.partition("\n")[0], f"# {meeting['given_title']}"),
        "transcript.md's notes": (meeting["notes_summary"] in markdown, True),
        "transcript.md's lines": (
            MARKDOWN_LINE.findall(markdown),
            [(label or "Them", text) for label, text in zip(labels, texts, strict=True)],
        ),
        "the search index": (rows.indexed.get(meeting["timestamp_ms"]), "\n".join(texts)),
    }
    for what, (written, stored) in pairs.items():
        if written != stored:
            yield Fault.FILES, f"{what} in {folder.name}: {written}, not {stored}"


def results(rows, ledger, meeting):
    name, lines = meeting["id"], rows.lines(meeting)
    for job in rows.all("job", meeting_id=name, state="failed"):
        if lines or job["kind"] != "notes":
            yield Fault.STUCK, f"{name}: {job['problem']}"
    if lines and (meeting["notes_at_ms"] or 0) <= ledger.notes_after.get(name, 0):
        yield Fault.LOST, f"the notes of {name}"
    if len(rows.all("news", meeting_id=name, kind="meeting.notes")) > 1 + ledger.notes_asked[name]:
        yield Fault.DOUBLED, f"the notes of {name}"
    if (told := len(rows.all("news", meeting_id=name, kind="meeting.finished"))) != 1:
        yield Fault.DOUBLED if told else Fault.LOST, f"the news of {name}"
    if recording := ledger.recordings.get(name):
        if recording.interrupted and "was interrupted" not in meeting["warnings"]:
            yield Fault.LOST, f"the warning that {name} was interrupted"
    else:
        parts = [(line["start_ms"] + line["end_ms"]) // 2 // PART_MS for line in lines]
        if parts != [*range(PHRASES)]:
            yield Fault.DOUBLED if len(parts) > PHRASES else Fault.LOST, f"{name} has lines {parts}"
        if len({line["said_by_id"] for line in lines} - {None}) != (meeting["speaker_count"] or 1):
            yield Fault.LOST, f"the speakers of {name}"


def audio(folder, meeting, recording):
    stored_ms = meeting["ended_ms"] - meeting["timestamp_ms"]
    if stored_ms < (recording.kept_ms if recording else PHRASES * PART_MS):
        yield Fault.LOST, f"{folder.name} has only {stored_ms} ms"
    try:
        with av.open(folder / "audio.ogg") as file:
            heard_ms = sum(1000 * frame.samples / frame.rate for frame in file.decode(audio=0))
    except (OSError, av.FFmpegError) as error:
        yield Fault.FILES, f"the audio of {folder.name}, {stored_ms} ms: {error}"
        return
    if abs(heard_ms - stored_ms) > OPUS_FRAME_MS:
        yield Fault.FILES, f"{folder.name} plays for {heard_ms} ms, not {stored_ms}"


def leftovers(data, rows):
    workers = sorted(data.glob("hexsite-worker-*"))
    found = [p for p in data.iterdir() if not DATA_FILES.fullmatch(p.name) and p not in workers[:1]]
    found += data.glob("hexsite-uploads/*")
    for folder in data.glob("meetings/*"):
        if not (meeting := rows.one("meeting", id=folder.name)):
            found.append(folder)
        elif meeting["status"] == "complete":
            found += [path for path in folder.iterdir() if path.name not in MEETING_FILES]
    for path in found:
        yield Fault.LEFTOVER, str(path.relative_to(data))


def _label(speaker):
    if speaker:
        return speaker["name"] or (f"Speaker {speaker['number']}" if speaker["number"] else "You")
    return None


def _timed(lines):
    return _only(lines, "source", "start_ms", "end_ms", "text")


def _only(rows, *columns):
    return [[row[column] for column in columns] for row in rows]
