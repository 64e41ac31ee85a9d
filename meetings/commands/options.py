"""The arguments and options that several `hex meetings` commands take."""

from collections.abc import Callable
from functools import wraps

import click

from meetings import queries
from streams.commands.options import parse_speaker_count


def meeting_argument(command: Callable[..., None]) -> Callable[..., None]:
    """Takes an ID, and gives the command that meeting."""

    @wraps(command)
    def with_meeting(name: str, **others: object) -> None:
        command(queries.find(name), **others)

    return click.argument("name", metavar="ID")(with_meeting)


def _count(context: click.Context, option: click.Parameter, typed: str | None) -> int | None:
    count = parse_speaker_count(context, option, typed)
    return count if isinstance(count, int) else None


title_option = click.option("--title", default="", help="What to call the meeting.")
speaker_argument = click.argument("label", metavar="SPEAKER")
count_option = click.option(
    "--speakers",
    "count",
    metavar="auto|N",
    callback=_count,
    help="How many people speak, if you know. In a recorded call, don't count yourself.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

from_option = click.option(
    "--from", "earlier", metavar="SPEAKER", help="Whose line it is, where lines overlap."
)

use_own_notes_option = click.option(
    "--use-own-notes/--no-use-own-notes",
    "allowed",
    default=None,
    help="Whether the chat model sees this meeting's own notes and bookmarks, from now on. "
    "It may repeat them in its notes, which every export includes.",
)
