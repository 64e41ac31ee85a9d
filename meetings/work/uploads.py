"""Files from the dashboard. Their bytes are stored as they came, and become a meeting later."""

import shutil
import threading
from contextlib import closing, suppress
from pathlib import Path, PurePath
from typing import IO

from asgiref.sync import sync_to_async
from django.db import connection, transaction

from common import disk
from common.files import make_durable, sync_folder
from meetings import layout, storage
from meetings.corrections import retranscription
from meetings.errors import MeetingError
from meetings.models import Job, Kind, Meeting, Status, Upload, Withdrawn, clean_title, root
from meetings.work import importing

DECODING = "Reading the audio"


def receive(
    source: IO[bytes],
    name: str,
    track: int | None = None,
    speaker_count: int | None = None,
    language: str = "",
) -> Upload:
    """Once this returns, the file outlasts the request, the server and a power cut."""
    with importing.scratch_folder() as scratch:
        arriving = Path(scratch, "upload")
        with disk.Writer(arriving) as stored:
            shutil.copyfileobj(source, stored)
            make_durable(stored)
        with transaction.atomic():
            upload = Upload.objects.create(
                name=clean_title(name) or "Untitled",
                track=track,
                speaker_count=speaker_count,
                language=language,
            )
            Job.want(Kind.IMPORT, upload=upload)
            arriving.rename(layout.upload_path(upload))
            sync_folder(root())
    return upload


async def decode(job: Job) -> None:
    """On a thread of its own, since it can take minutes."""
    upload, stopped = await Upload.objects.aget(jobs=job), threading.Event()
    try:
        await sync_to_async(_decode, thread_sensitive=False)(job, upload, stopped)
    finally:
        stopped.set()


def _decode(job: Job, upload: Upload, stopped: threading.Event) -> None:
    def report(done_ms: int, total_ms: int) -> None:
        if stopped.is_set():
            raise Withdrawn
        job.report(DECODING, done_ms, total_ms)

    def link(meeting: Meeting) -> None:
        job.end()
        upload.meeting = meeting
        upload.save()

    title = PurePath(upload.name).stem
    with closing(connection), suppress(Withdrawn):
        try:
            with layout.upload_path(upload).open("rb") as source:
                options = upload.track, upload.speaker_count, upload.language
                importing.import_audio(source, title, *options, on_progress=report, on_made=link)
        finally:
            clear_unneeded()


def cancel(upload: Upload) -> None:
    """A result stays, since the press was meant for work that has ended meanwhile."""
    # In one statement, because the upload may get its meeting at any moment.
    Upload.objects.filter(id=upload.id, meeting=None).delete()
    storage.remove(list(Meeting.objects.filter(upload=upload).exclude(status=Status.COMPLETE)))
    for meeting in Meeting.objects.filter(upload=upload):
        retranscription.cancel(meeting)
    clear_unneeded()


def retry(upload: Upload) -> None:
    # It is refused where an earlier press has reopened it.
    with suppress(MeetingError):
        if upload.meeting:
            storage.reopen(upload.meeting)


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
