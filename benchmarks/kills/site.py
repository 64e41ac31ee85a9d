"""One data folder, whose server is started, given work and killed, over and over."""

import os
import random
import threading
import time
import traceback
from contextlib import suppress

from benchmarks import report
from benchmarks.kills import checks
from benchmarks.kills.backups import Backup
from benchmarks.kills.ledger import Fault, Ledger
from benchmarks.kills.owner import Owner
from benchmarks.kills.rows import Rows
from tests.support.hex import eventually
from tests.support.scripted import ScriptedHex

WORK = STARTING, RECORDING, IMPORTING, SPEAKERS, AGAIN, EDITING, NOTES, BACKING_UP = (
    "Starting",
    "Recording",
    "Importing",
    "Finding speakers",
    "Transcribing again",
    "Editing",
    "Writing notes",
    "Backing up",
)
# Until a rest, each server inherits the unfinished work of those before it.
KILLS_BETWEEN_RESTS = 10
REST_SECONDS = 120
MEETINGS_KEPT = 2
# How long before a kill each may begin. A recording has a lead over the other work.
MAX_LIFE_SECONDS, MAX_LEAD_SECONDS, MAX_EDITING_SECONDS, MAX_BACKUP_SECONDS = 1.5, 2, 0.4, 0.25
IDLE_START_SECONDS, MAX_STRETCH = 0.5, 3
BYTES_PER_MS = 32


class Site:
    def __init__(self, folder, seed, shortcuts, sound, chat, speech):
        self.server = ScriptedHex(folder, PULSE_SERVER=sound.environment["PULSE_SERVER"])
        self.server.shortcuts = shortcuts
        # A line of one word is never split between speakers, so it keeps its id.
        self.server.script(text="word", seconds=0.05, speakers_seconds=0.8)
        self.server.spawn("settings", "set", "notes.url", chat.url).wait()
        self.server.store("notes.automatic", True)
        self.ledger = Ledger()
        self.owner = Owner(self.server, self.ledger, speech)
        self.kills, self.losses, self.faults = [], [], set()
        self._seed, self._start_seconds, self._backup = seed, 0, None

    def endure(self, kills, cut_short):
        with self.server:
            self._start()
            for _ in range(1 + MEETINGS_KEPT):
                self.owner.upload()
            for number in range(kills):
                if cut_short.is_set():
                    break
                chance = random.Random(f"{self._seed}/{number}")
                if not number % KILLS_BETWEEN_RESTS:
                    self._rest()
                if not self.server.process and chance.random() < 0.1:
                    self._kill_as_it_starts(chance)
                else:
                    self._kill_at_work(chance)
            self._rest()

    def _start(self):
        if not self.server.process:
            began = time.monotonic()
            self.server.start("--no-browser", command="start", ready=False)
            self._start_seconds = time.monotonic() - began
            self.owner.sign_in()

    def _kill_as_it_starts(self, chance):
        with self.server.log.open("ab") as log:
            arguments = "start", "--port", 0, "--no-browser"
            self.server.process = self.server.spawn(*arguments, stdout=log, stderr=log)
        time.sleep(chance.uniform(0.5, 1.1) * self._start_seconds)
        self._check(*self._kill(), {STARTING})

    def _kill_at_work(self, chance):
        self._start()
        owner, over, threads = self.owner, threading.Event(), []
        # On a busy machine the moments are stretched, or every kill would come before the work.
        stretch = min(max(self._start_seconds / IDLE_START_SECONDS, 1), MAX_STRETCH)
        seconds = stretch * chance.uniform(0, MAX_LIFE_SECONDS)

        def begin(act, after, repeat=False):
            def play(chance):
                try:
                    while not over.wait(after):
                        act(chance)
                        if not repeat:
                            break
                except Exception as error:
                    if isinstance(error, AssertionError) or not over.is_set():
                        self._note([(Fault.ERROR, traceback.format_exc())])

            threads.append(threading.Thread(target=play, args=[random.Random(chance.random())]))
            threads[-1].start()

        if chance.random() < 0.35:
            begin(lambda _: owner.start_recording(), 0)
            # The other kills may come before Start is answered.
            if chance.random() < 0.85:
                threads[-1].join()
                time.sleep(chance.uniform(0, MAX_LEAD_SECONDS))
                if chance.random() < 0.25:
                    begin(lambda _: owner.stop_recording(), chance.uniform(0, seconds))
        jobs = owner.upload, owner.find_speakers, owner.transcribe_again, owner.ask_for_notes
        for act in *jobs, owner.edit:
            if chance.random() < 0.4:
                begin(act, chance.uniform(0, seconds))
        time.sleep(seconds)
        # However slow the machine is, half the kills come after the answers.
        if chance.random() < 0.5:
            for thread in threads:
                thread.join()
        last_seconds = 0
        if chance.random() < 0.4:
            last_seconds = chance.uniform(0, MAX_EDITING_SECONDS)
            begin(owner.edit, 0, repeat=True)
        if chance.random() < 0.2:
            last_seconds = chance.uniform(0, MAX_BACKUP_SECONDS)
            self._backup = Backup(self.server, self.ledger)
            if chance.random() < 0.2:
                self._backup.process.wait()
        time.sleep(stretch * last_seconds)
        over.set()
        killed = self._kill()
        for thread in threads:
            thread.join()
        self._check(*killed, set())

    def _kill(self):
        """Returns how the server's name as a worker begins, and when it died."""
        process, self.server.process = self.server.process, None
        if process.poll() is not None:
            self._note([(Fault.ERROR, f"server {process.pid} ended by itself")])
        process.kill()
        killed_at = time.time()
        if self._backup:
            self._backup.process.kill()
        process.wait()
        return f"{process.pid}+", killed_at

    def _check(self, worker, killed_at, met):
        data, ledger = self.server.data, self.ledger
        rows = Rows(data)
        self.kills.append(met | self._under_way(rows, worker))
        if self.owner.recording:
            self._measure(self.owner.recording, rows, killed_at)
        self._note(checks.at_any_moment(data, rows, ledger))
        if self._backup:
            self._note(self._backup.check(ledger))
        # An unanswered request may or may not have counted, but what is there now must stay.
        for name in ledger.uploads:
            ledger.uploads[name] |= bool(rows.one("upload", name=name))
        for cell in list(ledger.values):
            if held := rows.one(cell[1], id=cell[2]).get(cell[3]):
                ledger.values[cell] = {held}
        self.owner.recording = self._backup = None
        self.owner.unanswered.clear()

    def _under_way(self, rows, worker):
        running = [j for j in rows.all("job", state="running") if j["worker"].startswith(worker)]
        finishing = [
            rows.one("meeting", id=j["meeting_id"]) for j in running if j["kind"] == "finish"
        ]
        signs = {
            RECORDING: any(m["status"] in ("starting", "recording") for m in finishing),
            IMPORTING: self.owner.unanswered["upload"]
            or rows.pending(kind="import")
            or any(rows.one("upload", meeting_id=meeting["id"]) for meeting in finishing),
            SPEAKERS: any(j["kind"] == "speakers" or "speakers" in j["stage"] for j in running),
            AGAIN: any(job["kind"] == "retranscribe" for job in running),
            EDITING: self.owner.unanswered["edit"],
            NOTES: any(job["kind"] == "notes" for job in running),
            BACKING_UP: self._backup and self._backup.was_killed,
        }
        return {work for work, sign in signs.items() if sign}

    def _measure(self, recording, rows, killed_at):
        """The loss is how long before the kill, or before Stop, the shorter track ends."""
        meeting = rows.one("meeting", id=recording.id) or rows.one(
            "meeting", given_title=recording.title
        )
        if name := recording.id or meeting.get("id"):
            self.ledger.recordings[name] = recording
        if not meeting:
            return
        tracks = list((self.server.data / "meetings" / name).glob("*.pcm"))
        lengths = [track.stat().st_size // BYTES_PER_MS for track in tracks] or [0]
        if meeting["status"] == "complete":
            lengths = [meeting["ended_ms"] - meeting["timestamp_ms"]]
        recording.kept_ms, recording.interrupted = max(lengths), meeting["status"] == "recording"
        if recording.accepted_at:
            kept_until = max((meeting["timestamp_ms"] + min(lengths)) / 1000, recording.accepted_at)
            self.losses.append(max((recording.stop_asked_at or killed_at) - kept_until, 0))
            if self.losses[-1] > 1:
                written = [round(killed_at - track.stat().st_mtime, 2) for track in tracks]
                report.progress(
                    f"A recording lost {self.losses[-1]:.2f} s, at a load of "
                    f"{os.getloadavg()[0]:.0f}. Its tracks have {lengths} ms, and were last "
                    f"written {written} s before the kill."
                )

    def _rest(self):
        """Lets a server finish everything, checks it all, and deletes most of the meetings."""
        self._start()
        data = self.server.data
        with suppress(AssertionError):
            eventually(lambda: not Rows(data).unfinished(), REST_SECONDS, every=0.2)
        rows = Rows(data)
        self._note(checks.at_any_moment(data, rows, self.ledger))
        self._note(checks.at_rest(data, rows, self.ledger))
        if "Traceback" in (log := self.server.log.read_text()):
            self._note([(Fault.ERROR, log[log.index("Traceback") :][:4000])])
        self.server.log.write_text("")
        kept = [self.owner.unedited(rows), *rows.all("meeting", status="complete")[-MEETINGS_KEPT:]]
        for meeting in rows.all("meeting"):
            if meeting not in kept:
                self.owner.delete(meeting["id"])
                upload = rows.one("upload", meeting_id=meeting["id"])
                self.ledger.forget(meeting["id"], upload.get("name"))
        report.progress(f"{self.server.folder.name}: {len(self.kills)} kills")

    def _note(self, faults):
        for fault, what in faults:
            if (fault, what) not in self.faults:
                self.faults.add((fault, what))
                report.progress(
                    f"{self.server.folder.name}, kill {len(self.kills)}: {fault}: {what}"
                )
