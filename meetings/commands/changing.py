"""Importing, retrying and deleting a meeting."""

import asyncio
import sys
from pathlib import Path

import click

from common.commands.output import tell, warn
from common.commands.sources import as_file
from common.printable import printable
from meetings import storage
from meetings.chat import notes
from meetings.commands import waiting
from meetings.commands.group import meetings
from meetings.commands.options import count_option, meeting_argument, title_option
from meetings.errors import MeetingError
from meetings.models import Kind, Meeting, Status
from meetings.work import importing
from streams.commands.models import choice_for_run
from streams.commands.narration import prepare_here
from streams.commands.options import language_option, track_option
from streams.engine import marks


@meetings.command("import")
@click.argument("file")
@title_option
@track_option
@count_option
@language_option
def import_file(
    file: str, title: str, track: int | None, count: int | None, language: str | None
) -> None:
    """Make a meeting from an audio or video file, or - for standard input. Prints its id."""
    title = title or ("" if file == "-" else Path(file).stem)
    language = choice_for_run(None, language)[1] if language else ""
    with as_file(file) as path, path.open("rb") as source:
        meeting = importing.import_audio(source, title, track, count, language)
    click.echo(meeting.id)
    warn(*meeting.warnings)
    _have_finished(meeting)


@meetings.command()
@meeting_argument
def retry(meeting: Meeting) -> None:
    """Carry on with a failed meeting, from its last line."""
    storage.reopen(meeting)
    _have_finished(meeting)


@meetings.command()
@meeting_argument
def delete(meeting: Meeting) -> None:
    """Delete a meeting, with its audio, transcript and notes."""
    # Twice `delete latest` takes two meetings, so each is named.
    named = f"{meeting.id} {printable(meeting.title)}".strip()
    storage.delete(meeting)
    click.echo(f"Deleted {named}", err=True)


def _have_finished(meeting: Meeting) -> None:
    """By the app if it will, and otherwise here."""
    if waiting.app_adopts(meeting):
        if sys.stderr.isatty():
            click.echo("Transcribing now. `hex meetings list` shows when it is complete.", err=True)
        return
    known = list(meeting.warnings)
    try:
        prepare_here(choice_for_run(None, meeting.language)[0])
        waiting.wait_for(meeting, Kind.FINISH)
    except KeyboardInterrupt:
        click.echo("\nThe audio is kept, and `hex start` finishes its transcript.", err=True)
        raise
    if meeting.status == Status.FAILED:
        raise MeetingError(f"{meeting.warnings[-1]} Try `hex meetings retry {meeting.id}`.")
    warn(*(warning for warning in meeting.warnings if warning not in known))
    if marks.lacks_model(meeting.warnings):
        tell(
            f"`hex meetings transcribe-again {meeting.id} --download` gets it and reads this again."
        )
    if meeting.wants(Kind.NOTES) and meeting.entries.exists():
        try:
            asyncio.run(notes.write_here(meeting))
        except MeetingError as error:
            warn(f"No notes were written. {error}")
