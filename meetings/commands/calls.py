"""What the owner does during a call: pausing, bookmarks and their own notes."""

from typing import IO

import click

from common import control
from common.text_files import text_of
from common.wording import clock
from meetings import queries, times
from meetings.commands.changing import show_warnings
from meetings.commands.options import id_argument, use_own_notes_option
from meetings.errors import MeetingError


@click.command()
def pause() -> None:
    """Pause the recording. Nothing is stored until `resume`."""
    meeting_id = control.require_server().call("meetings/pause")["id"]
    click.echo(meeting_id)
    click.echo("Paused. Go on with `hex meetings resume`.", err=True)


@click.command()
def resume() -> None:
    """Go on with a paused recording."""
    meeting_id = control.require_server().call("meetings/resume")["id"]
    click.echo(meeting_id)
    show_warnings(queries.find(meeting_id))


@click.command()
@id_argument
@click.argument("label", default="")
@click.option(
    "--at", "offset", metavar="TIME", help="The time to mark. While recording, it is now."
)
def bookmark(name: str, label: str, offset: str | None) -> None:
    """Mark a moment of a meeting."""
    from meetings.corrections import own_notes

    at_ms = None if offset is None else times.offset_ms(offset)
    click.echo(own_notes.add_bookmark(queries.find(name), label, at_ms))


@click.command("bookmarks")
@id_argument
def list_bookmarks(name: str) -> None:
    """Show a meeting's bookmarks."""
    for each in queries.find(name).bookmarks.all():
        click.echo(each)


@click.command("remove-bookmark")
@id_argument
@click.argument("offset", metavar="TIME")
def remove_bookmark(name: str, offset: str) -> None:
    """Remove the bookmark at TIME. If that second has several, the last is removed."""
    from meetings.corrections import own_notes

    meeting, second_ms = queries.find(name), times.offset_ms(offset) // 1000 * 1000
    if not (found := meeting.bookmarks.filter(at_ms__range=(second_ms, second_ms + 999)).last()):
        raise MeetingError(f"There is no bookmark at {clock(second_ms)}.")
    own_notes.remove_bookmark(meeting, found.id)
    click.echo(f"Removed {found}")


@click.command("own-notes")
@id_argument
@click.option("--add", "line", metavar="TEXT", help="Add a line.")
@click.option(
    "--set", "file", type=click.File("rb"), help="Replace them with a file. - is standard input."
)
@use_own_notes_option
def write_own_notes(
    name: str, line: str | None, file: IO[bytes] | None, allowed: bool | None
) -> None:
    """Print or change your own notes on a meeting."""
    from meetings.corrections import own_notes

    meeting = queries.find(name)
    if file:
        expected = own_notes.version(meeting.own_notes)
        own_notes.save(meeting, _read(file, own_notes.MAX_LENGTH), expected)
    if line is not None:
        own_notes.append(meeting, line)
    if allowed is not None:
        own_notes.allow_use(meeting, allowed)
    elif not file and line is None and meeting.own_notes:
        click.echo(meeting.own_notes.rstrip("\n"))


def _read(file: IO[bytes], max_length: int) -> str:
    # No character takes more than four bytes.
    if len(data := file.read(4 * max_length + 1)) > 4 * max_length:
        raise MeetingError(f"Your notes can have {max_length:,} characters at most.")
    return text_of(data)


COMMANDS = (pause, resume, bookmark, list_bookmarks, remove_bookmark, write_own_notes)
