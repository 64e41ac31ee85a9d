"""Finishes or undoes the imports and deletions that were cut short."""

import shutil
from contextlib import suppress
from pathlib import Path

from django.db import transaction

from common import scratch
from meetings import layout, workers
from meetings.models import Meeting, root

ARRIVING, LEAVING = ".hexsite-import-", ".hexsite-deleted-"


def clear() -> None:
    scratch.sweep()
    for folder in root().glob(f"{ARRIVING}*"):
        if not workers.is_alive(folder.name.removeprefix(ARRIVING).partition("-")[0]):
            take_back_uncommitted(folder)
            shutil.rmtree(folder, ignore_errors=True)
    for folder in root().glob(f"{LEAVING}*"):
        with suppress(OSError):
            settle_deletion(folder.name.removeprefix(LEAVING))


def take_back_uncommitted(arriving: Path) -> None:
    """Its file is still queued, or still the owner's, so a rebuild would make the meeting twice."""
    for name in filter(layout.ID.fullmatch, (path.name for path in arriving.glob("*"))):
        # One that has a transcript was committed, in a database that has since been lost.
        finished = (root() / name / "transcript.json").exists()
        if not (finished or Meeting.objects.filter(id=name).exists()):
            shutil.rmtree(root() / name, ignore_errors=True)


def leaving(meeting_id: str) -> Path:
    """Where a meeting's folder waits until the deletion of its rows is committed."""
    return root() / f"{LEAVING}{meeting_id}"


@transaction.atomic
def settle_deletion(meeting_id: str) -> None:
    """The files go if the row went, and otherwise come back. The transaction waits to know."""
    if not (folder := leaving(meeting_id)).exists():
        return
    if Meeting.objects.filter(id=meeting_id).exists():
        folder.rename(root() / meeting_id)
    else:
        folder.chmod(0o700)
        scratch.remove(folder)
