"""This app's `hex` subcommands."""

import click

from meetings.commands import calls, changing, correcting, notes, reading, speakers, voices
from meetings.commands.labs import labs
from meetings.commands.rebuild import rebuild

PLACEHOLDERS = {
    "ID": "is `latest`, or an id from `hex meetings list`. Its first characters will do.",
    "TIME": "is a time in the meeting as `show` prints it, such as 12:30, or a number of seconds.",
    "SPEAKER": "is a name or a number from `hex meetings speakers`.",
    "WHEN": "is a date such as 2026-03-31, a date and time, now, today, yesterday, "
    "an age such as 3d, or Unix milliseconds.",
}

meetings = click.Group(
    "meetings",
    [
        *reading.COMMANDS,
        *changing.COMMANDS,
        *notes.COMMANDS,
        *speakers.COMMANDS,
        *voices.COMMANDS,
        *calls.COMMANDS,
        *correcting.COMMANDS,
        rebuild,
    ],
    help="Record, import, read and search meetings.",
)
for command in meetings.commands.values():
    used = {(parameter.metavar or "").strip("[]") for parameter in command.params}
    command.epilog = "\n\n".join(f"{k} {v}" for k, v in PLACEHOLDERS.items() if k in used)


@click.command()
def mcp() -> None:
    """Serve meetings to an agent, read-only, over MCP on standard input and output."""
    from meetings.api.mcp_server import server

    server.run()


COMMANDS = (meetings, labs, mcp)
