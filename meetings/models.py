import os
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from common.wording import clock
from meetings import times, workers
from streams.engine.events import Segment, Word
from streams.engine.text import clean_text as clean_text  # A migration imports it from here.

if TYPE_CHECKING:
    from streams.engine.speakers.turns import Voiceprint

MICROPHONE, SYSTEM = SOURCES = "microphone", "system"
SPEAKERS = {MICROPHONE: "You", SYSTEM: "Them"}
LONGEST_TITLE = 200
MAX_NAME_LENGTH = 60
# The number of the speaker who has the microphone to themselves.
OWNER = 0
UNCONFIRMED = " (unconfirmed)"
NOTES_OUTDATED = "These notes may be out of date, since the transcript has been corrected."


class Status(models.TextChoices):
    STARTING = "starting"
    RECORDING = "recording"
    TRANSCRIBING = "transcribing"
    COMPLETE = "complete"
    FAILED = "failed"


OPEN = Status.STARTING, Status.RECORDING, Status.TRANSCRIBING
INTERRUPTED = "interrupted"
FINDING_SPEAKERS = "Finding the speakers"


class Kind(models.TextChoices):
    """What a job does."""

    IMPORT = "import"
    FINISH = "finish"
    SPEAKERS = "speakers"
    VOICE = "voice"
    RETRANSCRIBE = "retranscribe"
    NOTES = "notes"


def root() -> Path:
    return settings.DATA_DIR / "meetings"


def clean_title(title: str) -> str:
    printable = "".join(c if c.isprintable() else " " for c in title)
    return " ".join(printable.split())[:LONGEST_TITLE]


class Meeting(models.Model):
    id = models.CharField(primary_key=True, max_length=40)
    # Unique, because clients page back by it and would step over a twin.
    timestamp_ms = models.BigIntegerField(unique=True)
    ended_ms = models.BigIntegerField(db_index=True)
    given_title = models.CharField(max_length=LONGEST_TITLE, blank=True)
    status = models.CharField(max_length=20, choices=Status, db_index=True)
    warnings = models.JSONField(default=list)
    announced = models.BooleanField(default=False)
    # The current `NotesVersion`, with the names that its speakers have now.
    notes_title = models.CharField(max_length=LONGEST_TITLE, blank=True)
    notes_summary = models.TextField(blank=True)
    notes_at_ms = models.BigIntegerField(null=True)
    notes_outdated = models.BooleanField(default=False, db_default=False)
    notes_unannounced = models.BooleanField(default=False)
    # Summaries by the hash of their request, kept until the notes are written.
    notes_parts = models.JSONField(default=dict, db_default={})
    # Set along with a change that its files lack, so that a crash can't hide it.
    files_stale = models.BooleanField(default=False, db_default=False)
    # What the owner said of the speakers. Without a count, it is worked out.
    shared_microphone = models.BooleanField(default=False, db_default=False)
    speaker_count = models.PositiveSmallIntegerField(null=True)
    # The one that an import was given. Empty means the `language` setting.
    language = models.CharField(max_length=10, blank=True, default="", db_default="")
    # What the owner typed, as opposed to the notes that a model wrote.
    own_notes = models.TextField(blank=True, default="", db_default="")
    # Whether the chat model is shown them and the bookmarks. Its notes go into every export.
    use_own_notes = models.BooleanField(default=False, db_default=False)
    # Means nothing once the recording has ended. Read `paused`.
    in_pause = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["-timestamp_ms"]

    def __str__(self) -> str:
        return self.id

    @classmethod
    @transaction.atomic
    def begin(cls, title: str, status: Status, duration_ms: int = 0, **fields: Any) -> "Meeting":
        """One that has a length already, an import, counts as ending now."""
        now = times.now_ms()
        while cls.objects.filter(
            models.Q(timestamp_ms=now - duration_ms) | models.Q(id=f"{now}-{os.getpid()}")
        ).exists():
            now += 1
        meeting = cls.objects.create(
            id=f"{now}-{os.getpid()}",
            timestamp_ms=now - duration_ms,
            ended_ms=now,
            given_title=clean_title(title),
            status=status,
            files_stale=True,
            **fields,
        )
        if status in OPEN:
            state = Job.State.WAITING if status == Status.TRANSCRIBING else Job.State.RUNNING
            meeting.jobs.create(kind=Kind.FINISH, state=state, worker=workers.identity())
        return meeting

    @property
    def title(self) -> str:
        return self.given_title or self.notes_title or self.dated_title

    @property
    def dated_title(self) -> str:
        return f"Meeting {times.local(self.timestamp_ms)}"

    @property
    def summary(self) -> str:
        """Cleaned as it is read, since version 0.1 stored control characters."""
        return clean_text(self.notes_summary)

    @property
    def speaker_wishes(self) -> dict[str, Any]:
        return {"count": self.speaker_count, "shared_microphone": self.shared_microphone}

    @property
    def speakers_search(self) -> "Job | None":
        """The job that is finding its speakers now."""
        return next((job for job in self.jobs.filter(stage=FINDING_SPEAKERS) if job.running), None)

    @property
    def speakers_problem(self) -> str:
        return " ".join(job.problem for job in self.failed_speaker_jobs())

    @property
    def paused(self) -> bool:
        """Its status stays `recording` meanwhile."""
        return self.in_pause and self.state == Status.RECORDING

    @property
    def imported(self) -> bool:
        """A recording's id holds its start, and an import's its end."""
        return not self.id.startswith(f"{self.timestamp_ms}-")

    @property
    def microphone_is_owner(self) -> bool:
        return not (self.imported or self.shared_microphone)

    @property
    def duration_ms(self) -> int:
        return self.ended_ms - self.timestamp_ms

    @property
    def folder(self) -> Path:
        return root() / self.id

    @property
    def state(self) -> str:
        if self.status in OPEN and not ((job := self.job(Kind.FINISH)) and job.has_worker):
            return INTERRUPTED
        return self.status

    def change(self, **fields: Any) -> bool:
        """Writes only these fields, since others write too. False if it has been deleted."""
        vars(self).update(fields)
        return bool(Meeting.objects.filter(id=self.id).update(**fields))

    def job(self, kind: Kind) -> "Job | None":
        return self.jobs.filter(kind=kind).first()

    def wants(self, kind: Kind) -> bool:
        return self.jobs.pending().filter(kind=kind).exists()

    def want_speakers(self) -> None:
        """A search for other wishes than the present ones is replaced."""
        Job.want(Kind.SPEAKERS, self.speaker_wishes, meeting=self)

    def cancel(self, kind: Kind) -> bool:
        """The job's worker sees this and stops. False if none was pending."""
        return bool(self.jobs.pending().filter(kind=kind).delete()[0])

    def failed_speaker_jobs(self) -> "models.QuerySet[Job]":
        return self.jobs.filter(kind__in=[Kind.SPEAKERS, Kind.VOICE], state=Job.State.FAILED)

    def resume(self) -> None:
        """In one write, since only the old status tells that the recording was cut short."""
        cut_short = self.status in (Status.STARTING, Status.RECORDING)
        warnings = [*self.warnings, *["The recording was interrupted."] * cut_short]
        self.change(status=Status.TRANSCRIBING, warnings=warnings)

    def drop_unused_speakers(self) -> None:
        """Those with neither a line nor a name. The owner stays."""
        self.speakers.filter(entries=None, name="").exclude(number=OWNER).delete()

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.change(warnings=[*self.warnings, warning])


class Voice(models.Model):
    """Someone whom the owner asked to have recognized in later meetings."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    voiceprint = models.BinaryField()
    """Little-endian float32."""

    speech_ms = models.BigIntegerField()
    """How much speech it was learned from."""

    created = models.DateTimeField(default=timezone.now)
    learned_from = models.ForeignKey("Speaker", models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def vector(self) -> "Voiceprint":
        # Not at the top, since commands that only read would wait for it.
        import numpy as np

        return np.frombuffer(self.voiceprint, "<f4")


class NamedBy(models.TextChoices):
    NOBODY = "nobody"
    # A remembered voice matched, and the owner has not said whether that is right.
    VOICE = "voice"
    # With an empty name, the owner took the name away, and no voice may bring it back.
    OWNER = "owner"


class Speaker(models.Model):
    """One person in one meeting."""

    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="speakers")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    named_by = models.CharField(max_length=10, choices=NamedBy, default=NamedBy.NOBODY)
    voice = models.ForeignKey(Voice, models.SET_NULL, null=True, related_name="speakers")

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return self.name or self.default_label

    @property
    def default_label(self) -> str:
        return SPEAKERS[MICROPHONE] if self.number == OWNER else f"Speaker {self.number}"

    @property
    def recognized(self) -> bool:
        return self.named_by == NamedBy.VOICE

    @property
    def voice_wanted(self) -> bool:
        """The owner asked to have this voice remembered, and it is not learned yet."""
        return self.jobs.pending().exists()

    @property
    def confirmed_label(self) -> str:
        """Their number in place of a name that is only recognized."""
        return self.default_label if self.recognized else self.label

    def name_is_taken(self, name: str) -> bool:
        others = self.meeting.speakers.exclude(id=self.id)
        return any(other.label.casefold() == name.casefold() for other in others)


class Entry(models.Model):
    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="entries")
    source = models.CharField(max_length=20)
    start_ms = models.BigIntegerField()
    end_ms = models.BigIntegerField()
    text = models.TextField()
    words = models.JSONField(default=list)
    """`[text, start_ms, end_ms, confidence]` for each. Version 0.2 stored no confidence."""

    said_by = models.ForeignKey(Speaker, models.SET_NULL, null=True, related_name="entries")
    original_text = models.TextField(null=True)  # noqa: DJ001
    """What the model wrote. None unless the owner has edited the line."""

    original_words = models.JSONField(default=list, db_default=[])

    class Meta:
        ordering = ["start_ms", "id"]
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return f"{self.source} at {self.start_ms}"

    @property
    def duration_ms(self) -> int:
        return self.end_ms - self.start_ms

    @property
    def segment(self) -> Segment:
        words = tuple(Word(*word) for word in self.words)
        return Segment(0, self.start_ms, self.end_ms, self.text, words)

    @property
    def edited(self) -> bool:
        return self.original_text is not None

    @property
    def speaker(self) -> str:
        """The line's label: who said it, or else `Them` for the other side of a call."""
        return self.known_speaker or (SPEAKERS[SYSTEM] if self.source == SYSTEM else "")

    @property
    def confirmed_speaker(self) -> str:
        """`speaker`, for where there is no room to say that a name is a guess."""
        return self.said_by.confirmed_label if self.said_by else self.speaker

    @property
    def qualified_speaker(self) -> str:
        """`speaker`, saying so if the name is a guess."""
        return self.speaker + (UNCONFIRMED if self.said_by and self.said_by.recognized else "")

    @property
    def known_speaker(self) -> str | None:
        if self.said_by:
            return self.said_by.label
        own = self.source == MICROPHONE and (
            not self.meeting_id or self.meeting.microphone_is_owner
        )
        return SPEAKERS[MICROPHONE] if own else None

    def part(self, start_ms: int, end_ms: int, text: str, words: list[Any]) -> "Entry":
        """An unsaved entry for some of its words."""
        part = copy(self)
        part.id, part.start_ms, part.end_ms = None, start_ms, end_ms
        part.text, part.words = text, words
        return part


class NotesVersion(models.Model):
    """Notes as the model wrote them: a meeting's current ones, or those before."""

    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="notes_versions")
    current = models.BooleanField(default=True)
    title = models.TextField(blank=True)
    summary = models.TextField()
    roles = models.JSONField(default=dict)
    """A `note_basis.Role` for each label that they mention."""

    transcript_digest = models.CharField(max_length=64, blank=True)
    used_own_notes = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Notes of {self.meeting_id}"


class Upload(models.Model):
    """A file from the dashboard. Its job gives it a meeting."""

    name = models.CharField(max_length=LONGEST_TITLE)
    track = models.PositiveSmallIntegerField(null=True)
    speaker_count = models.PositiveSmallIntegerField(null=True)
    language = models.CharField(max_length=10, blank=True, default="", db_default="")
    meeting = models.OneToOneField(Meeting, models.CASCADE, null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Upload {self.id}"

    @classmethod
    def waiting(cls) -> "models.QuerySet[Upload]":
        return cls.objects.filter(jobs__state__in=Job.PENDING)


class Bookmark(models.Model):
    """A moment that the owner marked."""

    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="bookmarks")
    at_ms = models.BigIntegerField()
    label = models.CharField(max_length=LONGEST_TITLE, blank=True)

    class Meta:
        ordering = ["at_ms", "id"]

    def __str__(self) -> str:
        return f"{clock(self.at_ms)} {self.label}".rstrip()


class Withdrawn(Exception):
    """The job was cancelled, replaced, or taken over by another worker."""


class JobManager(models.Manager["Job"]):
    def get_queryset(self) -> "models.QuerySet[Job]":
        return super().get_queryset().select_related("meeting").defer("result")

    def pending(self) -> "models.QuerySet[Job]":
        return self.filter(state__in=Job.PENDING)


class Job(models.Model):
    """Work that must survive a crash. Deleting the row cancels it. The last of a kind is kept."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        # Its result is ready, and waits for the owner's word.
        HELD = "held"
        DONE = "done"
        FAILED = "failed"

    PENDING = State.WAITING, State.RUNNING
    ON_SPEAKERS = Kind.SPEAKERS, Kind.VOICE, Kind.RETRANSCRIBE

    kind = models.CharField(max_length=20, choices=Kind)
    # An import has an upload, and every other kind a meeting. Learning a voice also has a speaker.
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="jobs")
    meeting: "models.ForeignKey[Meeting, Meeting]" = models.ForeignKey(  # type: ignore[assignment]
        Meeting, models.CASCADE, null=True, related_name="jobs"
    )
    speaker = models.ForeignKey(Speaker, models.CASCADE, null=True, related_name="jobs")
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    worker = models.CharField(max_length=40, blank=True)
    # The work sets these two on its own copy, from any thread, and `jobs.run` stores them.
    stage = models.TextField(blank=True)
    percent = models.PositiveSmallIntegerField(null=True)
    problem = models.TextField(blank=True)
    result = models.JSONField(default=list)

    objects = JobManager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"

    @classmethod
    @transaction.atomic
    def want(cls, kind: Kind, arguments: dict[str, Any] | None = None, **subject: Any) -> "Job":
        """It takes the place of an earlier job, unless that is the same and still pending."""
        earlier = cls.objects.filter(kind=kind, **subject)
        job = earlier.first()
        if job and job.pending and job.arguments == (arguments or {}):
            return job
        earlier.delete()
        return cls.objects.create(kind=kind, arguments=arguments or {}, **subject)

    @property
    def pending(self) -> bool:
        return self.state in self.PENDING

    @property
    def has_worker(self) -> bool:
        return workers.is_alive(self.worker)

    @property
    def running(self) -> bool:
        return self.state == self.State.RUNNING and self.has_worker

    @property
    def available(self) -> bool:
        """Its worker has died, or is this process and has not started on it."""
        unstarted = (self.state, self.worker) == (self.State.WAITING, workers.identity())
        return unstarted or not self.has_worker

    @property
    def is_for_upload(self) -> bool:
        uploads = Upload.objects.filter(meeting=self.meeting)
        return self.kind == Kind.IMPORT or (self.kind == Kind.FINISH and uploads.exists())

    @property
    def progress(self) -> str:
        return f"{self.stage}…" if self.percent is None else f"{self.stage}: {self.percent}%"

    @transaction.atomic
    def claim(self) -> bool:
        """Makes this process its worker, unless the job has changed hands or state since."""
        unchanged = Job.objects.filter(id=self.id, state=self.state, worker=self.worker)
        fields = {"state": self.State.WAITING, "worker": workers.identity(), "stage": ""}
        if not unchanged.update(**fields, percent=None):
            return False
        vars(self).update(fields, percent=None)
        if self.kind == Kind.FINISH:
            self.meeting.refresh_from_db()
            self.meeting.resume()
        return True

    def ours(self) -> "models.QuerySet[Job]":
        """Its row, for as long as this process should work on it."""
        return Job.objects.pending().filter(id=self.id, worker=workers.identity())

    def report(self, stage: str, done: int | None = None, total: int = 0) -> None:
        """Never 100%, since the result has yet to be stored."""
        self.stage = stage
        self.percent = None if done is None else min(100 * done // max(total, 1), 99)

    def change(self, **fields: Any) -> None:
        """Raises Withdrawn. So call it in the transaction that stores a result."""
        if not self.ours().update(**fields):
            raise Withdrawn

    def end(self) -> None:
        self.change(state=self.State.DONE)


class News(models.Model):
    """An event of `/events`, kept for a day."""

    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=30)
    meeting_id = models.CharField(max_length=40)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "news"

    def __str__(self) -> str:
        return f"{self.kind} {self.meeting_id}"
