"""Makes a meeting from an audio or video file."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO

from django.db import transaction

from common import disk
from common.files import make_durable, sync_folder
from common.scratch import interruptible
from meetings import tracks, workers
from meetings.errors import MeetingError
from meetings.models import MICROPHONE, SOURCES, Meeting, Status, root
from meetings.recovery import manifest
from meetings.recovery.leftovers import ARRIVING, take_back_uncommitted
from streams.audio.files import AudioFile
from streams.audio.pcm import InvalidAudio, mixed, to_s16le

TOO_MANY = (
    "A meeting has two tracks, so all of this file's channels but the first were mixed. Where they "
    "overlap, words may be missing. `hex transcribe` reads each on its own."
)


def import_audio(
    source: IO[bytes],
    title: str,
    track: int | None = None,
    speaker_count: int | None = None,
    language: str = "",
    *,
    on_progress: Callable[[int, int], None] = lambda done_ms, total_ms: None,
    on_made: Callable[[Meeting], None] = lambda meeting: None,
) -> Meeting:
    """The meeting exists only once its audio is safely stored.

    `on_made` runs in the transaction that makes it. If either callback raises, nothing is kept.
    """
    with scratch_folder() as scratch:
        folder = Path(scratch, "meeting")
        folder.mkdir(mode=0o700)
        try:
            warnings = _store(source, folder, track, on_progress)
        except InvalidAudio as error:
            raise MeetingError(str(error)) from None
        with _taken_back_on_failure(Path(scratch)), transaction.atomic():
            meeting = Meeting.begin(title, Status.TRANSCRIBING, tracks.duration_ms(folder))
            meeting.change(warnings=list(warnings), speaker_count=speaker_count, language=language)
            on_made(meeting)
            manifest.write(meeting, folder)
            # A kill between the move and the commit leaves a folder without a row. This names it.
            Path(scratch, meeting.id).touch()
            folder.rename(meeting.folder)
            sync_folder(root())
    return meeting


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Beside the meetings, so that a rename moves its content in."""
    root().mkdir(mode=0o700, exist_ok=True)
    prefix = f"{ARRIVING}{workers.identity()}-"
    with interruptible(), tempfile.TemporaryDirectory(prefix=prefix, dir=root()) as folder:
        yield folder


@contextmanager
def _taken_back_on_failure(scratch: Path) -> Iterator[None]:
    try:
        yield
    except BaseException:
        take_back_uncommitted(scratch)
        raise


def _store(
    source: IO[bytes], folder: Path, track: int | None, on_progress: Callable[[int, int], None]
) -> tuple[str, ...]:
    """Returns the warnings about the file."""
    with closing(AudioFile(source, track)) as audio, ExitStack() as files:
        audio.survey()
        sources = SOURCES if audio.apart else [MICROPHONE]
        writers = [files.enter_context(disk.Writer(tracks.raw(folder, each))) for each in sources]
        for piece in audio.pieces():
            rows = [piece[0], mixed(piece[1:])] if audio.apart else [piece]
            for writer, samples in zip(writers, rows, strict=True):
                writer.write(to_s16le(samples))
            done_ms, total_ms = writers[0].tell() // tracks.BYTES_PER_MS, audio.stated_duration_ms
            on_progress(done_ms if total_ms else 0, total_ms or 0)
        for writer in writers:
            make_durable(writer)
    if not tracks.duration_ms(folder):
        raise InvalidAudio("This file holds no sound.")
    sync_folder(folder)
    return (*audio.warnings, TOO_MANY) if len(audio.apart) > len(SOURCES) else audio.warnings
