import sys

import click

from common.printable import printable
from common.wording import counted
from meetings import layout
from meetings.commands.group import meetings
from meetings.models import OPEN


@meetings.command()
def rebuild() -> None:
    """List meetings again from their files, after the database was lost. Prints their ids."""
    from meetings.recovery import rebuilding

    outcome = rebuilding.rebuild()
    for meeting in outcome.meetings:
        click.echo(f"{meeting.id}  {printable(meeting.title)}")
    unfinished = sum(meeting.status in OPEN for meeting in outcome.meetings)
    told = [f"Recovered {counted(len(outcome.meetings), 'meeting')}."]
    if outcome.salvaged:
        told.append(
            f"For {outcome.salvaged} of them, only the transcript and the audio could be read. "
            "Those have no word times, bookmarks or notes of your own."
        )
    if unfinished:
        told.append(f"`hex start` finishes {counted(unfinished, 'unfinished meeting')}.")
    if outcome.uploads:
        told.append(f"Put {counted(outcome.uploads, 'file')} back in the queue.")
    told += [f"Left {name} as it is. {reason}" for name, reason in outcome.skipped.items()]
    click.echo("\n".join(told), err=True)
    sys.exit(bool(outcome.skipped))


def mention_unlisted() -> None:
    if count := len(layout.unlisted()) + len(layout.unlisted_uploads()):
        click.echo(
            f"The data folder has the files of {counted(count, 'meeting')} that the database "
            "does not list. `hex meetings rebuild` brings them back.",
            err=True,
        )
