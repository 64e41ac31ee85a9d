"""The commands that use the chat service."""

import asyncio
import json

import click

from common.commands.output import warn
from meetings import queries
from meetings.chat import note_versions, notes, prompts, questions
from meetings.commands.group import meetings
from meetings.commands.options import meeting_argument, use_own_notes_option
from meetings.corrections import own_notes
from meetings.models import NOTES_OUTDATED, Kind, Meeting


@meetings.command("notes")
@meeting_argument
@use_own_notes_option
def write_notes(meeting: Meeting, allowed: bool | None) -> None:
    """Write a meeting's notes again, and print them."""
    if allowed is not None:
        own_notes.allow_use(meeting, allowed)
    asyncio.run(notes.write_here(meeting))
    _print(meeting)


@meetings.command("restore-notes")
@meeting_argument
def restore_notes(meeting: Meeting) -> None:
    """Bring back a meeting's previous notes, and print them. Run it again for older ones."""
    note_versions.restore(meeting)
    _print(meeting)


@meetings.command("remove-notes")
@meeting_argument
def remove_notes(meeting: Meeting) -> None:
    """Remove the chat model's notes, and its previous ones, for good. Your own notes stay."""
    note_versions.remove(meeting)


@meetings.command("cancel-notes")
@meeting_argument
def cancel_notes(meeting: Meeting) -> None:
    """Stop writing a meeting's notes. Earlier notes stay."""
    if not meeting.cancel(Kind.NOTES):
        click.echo("No notes are being written for this meeting.", err=True)


@meetings.command()
@meeting_argument
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the answer and its lines as JSON.")
def ask(meeting: Meeting, words: tuple[str, ...], as_json: bool) -> None:
    """Ask the chat model about one meeting. Prints the answer, and the lines that it cites."""
    answer = asyncio.run(questions.ask(meeting, " ".join(words)))
    if as_json:
        described = {
            "version": queries.VERSION,
            "answer": answer.text,
            "entries": [queries.describe_entry(entry) for entry in answer.cited],
            "warnings": answer.warnings,
        }
        click.echo(json.dumps(described))
        return
    click.echo("\n".join([answer.text, "", *map(prompts.line_of, answer.cited)]).strip())
    warn(*answer.warnings)


def _print(meeting: Meeting) -> None:
    click.echo(f"{meeting.notes_title}\n\n{meeting.summary}")
    if meeting.notes_outdated:
        warn(NOTES_OUTDATED)
