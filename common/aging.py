"""When stored things are old enough to delete, on a computer whose clock may be wrong.

Time that Hexsite was not running for looks just like a clock that is ahead. So such a gap adds to
nobody's age until the clock has held for a while, and until then things age only as Hexsite runs.
"""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import astuple, dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import DatabaseError
from django.db.models import Min
from django.utils import timezone

from common.files import drop_unfinished, write_private
from common.models import StoredSetting
from common.tasks import background, every

LOOK_SECONDS = 600
SHORTEST_GAP_SECONDS = 3600
# A gap is believed once Hexsite has run for this share of its length.
DOUBT = 1 / 4
UNRECORDED_DOUBT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Gap:
    start: float
    end: float
    doubt: float
    """How many more seconds Hexsite must run before it counts."""


@dataclass(frozen=True)
class Timeline:
    """What Hexsite has seen of the clock. Times are Unix seconds."""

    now: float
    gaps: tuple[Gap, ...] = ()

    def advance(self, now: float, ran: float) -> "Timeline":
        """`ran` is for how much of the time in between Hexsite was running."""
        gaps = [Gap(gap.start, gap.end, gap.doubt - ran) for gap in self.gaps if gap.doubt > ran]
        if (unseen := now - self.now - ran) > SHORTEST_GAP_SECONDS:
            gaps.append(Gap(self.now + ran, now, DOUBT * unseen))
        # Whatever the clock has been set back over did not pass.
        return Timeline(now, tuple(_until(gap, now) for gap in gaps if gap.start < now))

    def before(self, seconds: float) -> float:
        """The latest moment that is surely this long ago."""
        moment = self.now - seconds
        for gap in reversed(self.gaps):
            if moment < gap.end:
                moment -= gap.end - gap.start
        return moment


def _until(gap: Gap, now: float) -> Gap:
    end = min(gap.end, now)
    return Gap(gap.start, end, min(gap.doubt, DOUBT * (end - gap.start)))


def cutoff(key: str, period: timedelta) -> datetime:
    """Whatever is from before this moment has outlived `period`, the value of the setting `key`."""
    now = timezone.now()
    moment = _recorded().advance(now.timestamp(), ran=0).before(period.total_seconds())
    if lowered := StoredSetting.objects.filter(key=f"{key}.lowered", changed_at__lte=now).first():
        moment = max(moment, lowered.changed_at.timestamp() - period.total_seconds())
    return datetime.fromtimestamp(max(moment, 0), UTC)


def note_change(key: str, old: float, new: float) -> None:
    """Whoever lowers a period was shown what that deletes by the clock, so it need not wait."""
    if new < old:
        StoredSetting(f"{key}.lowered", True).save()


@asynccontextmanager
async def watching_the_clock() -> AsyncIterator[None]:
    looked_at = time.monotonic()

    def look() -> None:
        nonlocal looked_at
        # A look that can't be stored is made up for by the next.
        with suppress(OSError, DatabaseError):
            seen = _recorded().advance(timezone.now().timestamp(), time.monotonic() - looked_at)
            drop_unfinished(_path())
            write_private(_path(), json.dumps(astuple(seen)).encode())
            looked_at = time.monotonic()

    await sync_to_async(look)()
    try:
        async with background(every(LOOK_SECONDS, look)):
            yield
    finally:
        await sync_to_async(look)()


def _recorded() -> Timeline:
    with suppress(OSError, ValueError, TypeError):
        now, gaps = json.loads(_path().read_bytes())
        return Timeline(float(now), tuple(Gap(*map(float, gap)) for gap in gaps))
    # A folder from 0.2, or from a backup, has no record. Its settings tell how old it is.
    now = timezone.now().timestamp()
    used = StoredSetting.objects.aggregate(first=Min("changed_at"))["first"]
    if not used or now - used.timestamp() <= SHORTEST_GAP_SECONDS:
        return Timeline(now)
    return Timeline(now, (Gap(used.timestamp(), now, UNRECORDED_DOUBT_SECONDS),))


def _path() -> Path:
    return settings.DATA_DIR / "hexsite-clock.json"
