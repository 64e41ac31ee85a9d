"""These import the engine and the audio libraries only when they run."""

import asyncio
import sys
from collections.abc import Container
from pathlib import Path

import click
from django.conf import settings

from common import control
from common.commands.sources import as_file
from common.printable import printable
from meetings import queries
from meetings.commands import waiting
from meetings.commands.options import count_option, id_argument, title_option
from meetings.errors import MeetingError
from meetings.models import Kind, Meeting, Status
from streams.commands.options import track_option


@click.command()
@title_option
@click.option("--shared-microphone", is_flag=True, help="Several people speak into the microphone.")
def start(title: str, shared_microphone: bool) -> None:
    """Record your microphone and what the computer plays. Prints the meeting's id."""
    server = control.require_server()
    started = server.call("meetings/start", title=title, shared_microphone=shared_microphone)
    meeting_id = started["id"]
    click.echo(meeting_id)
    show_warnings(queries.find(meeting_id))


@click.command()
def stop() -> None:
    """Stop recording. The transcript is finished in the background."""
    meeting_id = control.require_server().call("meetings/stop")["id"]
    click.echo(meeting_id)
    show_warnings(queries.find(meeting_id))


@click.command("import")
@click.argument("file")
@title_option
@track_option
@count_option
def import_file(file: str, title: str, track: int | None, count: int | None) -> None:
    """Make a meeting from an audio or video file, or - for standard input. Prints its id."""
    from meetings.work import importing

    title = title or ("" if file == "-" else Path(file).stem)
    with as_file(file) as path, path.open("rb") as source:
        meeting = importing.import_audio(source, title, track, count)
    click.echo(meeting.id)
    show_warnings(meeting)
    _have_finished(meeting)


@click.command()
@id_argument
def retry(name: str) -> None:
    """Carry on with a failed meeting, from its last line."""
    from meetings import storage

    meeting = queries.find(name)
    storage.reopen(meeting)
    _have_finished(meeting)


@click.command()
@id_argument
def delete(name: str) -> None:
    """Delete a meeting, with its audio, transcript and notes."""
    from meetings import storage

    meeting = queries.find(name)
    # Twice `delete latest` takes two meetings, so each is named.
    named = f"{meeting.id} {printable(meeting.title)}".strip()
    storage.delete(meeting)
    click.echo(f"Deleted {named}", err=True)


def show_warnings(meeting: Meeting, but: Container[str] = ()) -> None:
    for warning in meeting.warnings:
        if warning not in but:
            click.echo(f"Warning: {printable(warning)}", err=True)


def _have_finished(meeting: Meeting) -> None:
    """By the app if it will, and otherwise here."""
    if waiting.app_adopts(meeting):
        if sys.stderr.isatty():
            click.echo("Transcribing now. `hex meetings list` shows when it is complete.", err=True)
        return
    from streams.commands.models import choice_in_force
    from streams.commands.narration import prepare_here
    from streams.engine.models.store import ModelStore

    known = list(meeting.warnings)
    try:
        prepare_here(choice_in_force()[0], ModelStore(settings.MODELS_DIR))
        waiting.wait_for(meeting, Kind.FINISH)
    except KeyboardInterrupt:
        click.echo("\nThe audio is kept, and `hex start` finishes its transcript.", err=True)
        raise
    if meeting.status == Status.FAILED:
        raise MeetingError(f"{meeting.warnings[-1]} Try `hex meetings retry {meeting.id}`.")
    show_warnings(meeting, but=known)
    if meeting.wants(Kind.NOTES) and meeting.entries.exists():
        from meetings.chat import notes

        try:
            asyncio.run(notes.write_here(meeting))
        except MeetingError as error:
            click.echo(f"Warning: No notes were written. {error}", err=True)


COMMANDS = (start, stop, import_file, retry, delete)
