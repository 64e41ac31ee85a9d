"""What the owner does during a call: bookmarks, and their own notes."""

from typing import IO

import click

from common.text_files import text_of
from common.wording import clock
from meetings import times
from meetings.commands.group import meetings
from meetings.commands.options import meeting_argument, use_own_notes_option
from meetings.corrections import own_notes
from meetings.errors import MeetingError
from meetings.models import Meeting


@meetings.command()
@meeting_argument
@click.argument("label", default="")
@click.option(
    "--at", "offset", metavar="TIME", help="The time to mark. While recording, it is now."
)
def bookmark(meeting: Meeting, label: str, offset: str | None) -> None:
    """Mark a moment of a meeting."""
    at_ms = None if offset is None else times.offset_ms(offset)
    click.echo(own_notes.add_bookmark(meeting, label, at_ms))


@meetings.command("bookmarks")
@meeting_argument
def list_bookmarks(meeting: Meeting) -> None:
    """Show a meeting's bookmarks."""
    for each in meeting.bookmarks.all():
        click.echo(each)


@meetings.command("remove-bookmark")
@meeting_argument
@click.argument("offset", metavar="TIME")
def remove_bookmark(meeting: Meeting, offset: str) -> None:
    """Remove the bookmark at TIME. If that second has several, the last is removed."""
    second_ms = times.offset_ms(offset) // 1000 * 1000
    if not (found := meeting.bookmarks.filter(at_ms__range=(second_ms, second_ms + 999)).last()):
        raise MeetingError(f"There is no bookmark at {clock(second_ms)}.")
    own_notes.remove_bookmark(meeting, found.id)
    click.echo(f"Removed {found}")


@meetings.command("own-notes")
@meeting_argument
@click.option("--add", "line", metavar="TEXT", help="Add a line.")
@click.option(
    "--set", "file", type=click.File("rb"), help="Replace them with a file. - is standard input."
)
@use_own_notes_option
def write_own_notes(
    meeting: Meeting, line: str | None, file: IO[bytes] | None, allowed: bool | None
) -> None:
    """Print or change your own notes on a meeting."""
    if file:
        expected = own_notes.version(meeting.own_notes)
        own_notes.save(meeting, _read(file), expected)
    if line is not None:
        own_notes.append(meeting, line)
    if allowed is not None:
        own_notes.allow_use(meeting, allowed)
    elif not file and line is None and meeting.own_notes:
        click.echo(meeting.own_notes.rstrip("\n"))


def _read(file: IO[bytes]) -> str:
    # No character takes more than four bytes.
    if len(data := file.read(4 * own_notes.MAX_LENGTH + 1)) > 4 * own_notes.MAX_LENGTH:
        raise MeetingError(f"Your notes can have {own_notes.MAX_LENGTH:,} characters at most.")
    return text_of(data)
