import logging
from datetime import UTC, datetime, timedelta

from django.db import DatabaseError, models
from django.utils import timezone

from common import aging
from common.retention import RetentionRule
from common.undo import Recent
from common.wording import counted
from streams.engine import chinese
from streams.engine.vocabulary import folded

DAY_SECONDS = 24 * 3600

logger = logging.getLogger(__name__)


class HistoryEntry(models.Model):
    """One of the owner's own dictations. Text for a program or a password field is never one."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    text = models.TextField()
    verbatim = models.TextField(blank=True, default="", db_default="")
    """What the model heard, before a style changed it. Version 0.1's entries have none."""

    original = models.TextField(blank=True, default="", db_default="")
    """The text before the owner corrected it. Empty unless they did."""

    app = models.CharField(max_length=100, blank=True)
    delivered = models.BooleanField(default=False)
    problem = models.TextField(blank=True)

    class Meta:
        # The model began in `devices`, which still has its table and migrations.
        app_label = "devices"
        ordering = ["-at"]
        verbose_name_plural = "history"

    def __str__(self) -> str:
        return f"Dictation at {self.at}"

    @classmethod
    def kept(cls) -> "models.QuerySet[HistoryEntry]":
        # Some may be dated ahead, by a clock that was wrong.
        return cls.objects.filter(at__gt=cls._cutoff()) if _is_on() else cls.objects.none()

    @classmethod
    def search(cls, query: str) -> "models.QuerySet[HistoryEntry] | list[HistoryEntry]":
        """Those that hold every word. Not in SQL, which knows the case of ASCII letters only."""
        if not (words := _words(query)):
            return cls.kept()
        texts = ((e, folded(f"{e.text} {e.heard} {e.app}")) for e in cls.kept().iterator())
        return [entry for entry, text in texts if all(word in text for word in words)]

    @property
    def heard(self) -> str:
        return self.verbatim or self.original or self.text

    def correct(self, text: str) -> None:
        """Never brings back an entry that was deleted meanwhile."""
        original = self.original or self.text
        self.text, self.original = text, "" if text == original else original
        HistoryEntry.objects.filter(id=self.id).update(text=text, original=self.original)

    @classmethod
    def prune(cls) -> None:
        cls.objects.exclude(id__in=cls.kept()).delete()
        if not _is_on():
            deleted_dictations.clear()

    @classmethod
    def forget_all(cls) -> None:
        cls.objects.all().delete()
        deleted_dictations.clear()

    def keep(self) -> bool:
        """Saves it unless History is off or the database fails, and says whether it did."""
        try:
            if on := _is_on():
                self.save()
        except DatabaseError as error:
            logger.error("A dictation could not be kept: %s", error)
            return False
        return on

    def forget(self) -> None:
        HistoryEntry.objects.filter(id=self.id).delete()
        # By its id, which SQLite never reuses.
        deleted_dictations.add(self, str(self.id))

    @classmethod
    def restorable(cls) -> "list[HistoryEntry]":
        deleted = deleted_dictations.items()
        return [entry for _, entry in deleted if not cls.objects.filter(id=entry.id).exists()]

    @classmethod
    def restore(cls, entry_id: str) -> bool:
        """Undoes `forget`, unless that was long ago or the entry has since grown too old."""
        entry = deleted_dictations.get(entry_id)
        if entry is None or entry.at <= cls._cutoff():
            return False
        entry.save()
        return True

    @staticmethod
    def _cutoff() -> datetime:
        return aging.cutoff(RETENTION.key, timedelta(seconds=RETENTION.stored_seconds()))


def _is_on() -> bool:
    return RETENTION.stored_seconds() > 0


def _dictations_before(moment: float) -> str:
    count = HistoryEntry.kept().filter(at__lte=datetime.fromtimestamp(moment, UTC)).count()
    return counted(count, "dictation") if count else ""


def _words(query: str) -> list[str]:
    for run in [*chinese.runs(query)][::-1]:
        words = (part for word in chinese.words(run[0]) for part in chinese.parts(word))
        query = " ".join([query[: run.start()], *words, query[run.end() :]])
    return folded(query).split()


RETENTION = RetentionRule[int](
    "dictation.history_days", lambda days: days * DAY_SECONDS, _dictations_before
)
deleted_dictations: Recent[HistoryEntry] = Recent()
# These may be passwords, because the focus could not be checked. They reach History only if the
# owner says so, and wait for that in memory.
withheld: Recent[HistoryEntry] = Recent(DAY_SECONDS)
