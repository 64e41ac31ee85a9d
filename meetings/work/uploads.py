"""Files from the dashboard. Their bytes are stored as they came, and become a meeting later."""

import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path, PurePath
from typing import IO

from django.db import transaction

from common import disk
from common.files import make_durable, sync_folder
from meetings import layout, storage
from meetings.errors import MeetingError
from meetings.models import Meeting, Status, Upload, clean_title, root
from meetings.work import importing
from meetings.work.failures import explain

REPORT_SECONDS = 0.5


class Stopped(Exception):
    """The upload was cancelled, or the server is quitting."""


def receive(
    source: IO[bytes], name: str, track: int | None = None, speaker_count: int | None = None
) -> Upload:
    """Once this returns, the file outlasts the request, the server and a power cut."""
    with importing.scratch_folder() as scratch:
        arriving = Path(scratch, "upload")
        with disk.Writer(arriving) as stored:
            shutil.copyfileobj(source, stored)
            make_durable(stored)
        with transaction.atomic():
            upload = Upload.objects.create(
                name=clean_title(name) or "Untitled", track=track, speaker_count=speaker_count
            )
            arriving.rename(layout.upload_path(upload))
            sync_folder(root())
    return upload


def decode(upload: Upload, quitting: threading.Event) -> None:
    """Gives it a meeting or a problem, and deletes its bytes. If it is stopped, it still waits."""
    row, reported_at = Upload.waiting().filter(id=upload.id), time.monotonic()

    def report(percent: int) -> None:
        nonlocal reported_at
        if quitting.is_set():
            raise Stopped
        if time.monotonic() - reported_at > REPORT_SECONDS:
            reported_at = time.monotonic()
            if not row.update(decoded_percent=percent):
                raise Stopped

    def link(meeting: Meeting) -> None:
        if not row.update(meeting=meeting):
            raise Stopped
        _leave_to_server(meeting)

    title = PurePath(upload.name).stem
    try:
        with layout.upload_path(upload).open("rb") as source:
            importing.import_audio(
                source, title, upload.track, upload.speaker_count, on_progress=report, on_made=link
            )
    except Stopped:
        pass
    except Exception as error:
        row.update(problem=explain(error))
    clear_unneeded()


def cancel(upload: Upload) -> None:
    """A result stays, since the press was meant for work that has ended meanwhile."""
    # In one statement, because the upload may get its meeting at any moment.
    Upload.objects.filter(id=upload.id, meeting=None).delete()
    storage.remove(list(Meeting.objects.filter(upload=upload).exclude(status=Status.COMPLETE)))
    clear_unneeded()


def retry(upload: Upload) -> None:
    # It is refused where an earlier press has reopened it.
    with suppress(MeetingError), transaction.atomic():
        if upload.meeting:
            storage.reopen(upload.meeting)
            _leave_to_server(upload.meeting)


def clear_finished() -> None:
    """Takes them off the list of files. Their meetings stay."""
    Upload.objects.filter(meeting__status=Status.COMPLETE).delete()


@transaction.atomic
def clear_unneeded() -> None:
    """The transaction keeps this from seeing a new file before its row."""
    for path in set(root().glob(f"{layout.UPLOAD_PREFIX}*")) - set(
        map(layout.upload_path, Upload.waiting())
    ):
        # Windows refuses while the file is being decoded, and `decode` calls this again.
        with suppress(OSError):
            path.unlink()


def _leave_to_server(meeting: Meeting) -> None:
    """The server takes up each open meeting that has no worker, now or after a restart."""
    meeting.change(worker="")
