"""The commands that use the chat service."""

import asyncio
import json

import click

from meetings import queries
from meetings.commands.options import id_argument, use_own_notes_option
from meetings.models import NOTES_OUTDATED, Kind, Meeting


@click.command("notes")
@id_argument
@use_own_notes_option
def write_notes(name: str, allowed: bool | None) -> None:
    """Write a meeting's notes again, and print them."""
    from meetings.chat import notes
    from meetings.corrections import own_notes

    meeting = queries.find(name)
    if allowed is not None:
        own_notes.allow_use(meeting, allowed)
    asyncio.run(notes.write_here(meeting))
    _print(meeting)


@click.command("restore-notes")
@id_argument
def restore_notes(name: str) -> None:
    """Bring back a meeting's previous notes, and print them. Run it again for older ones."""
    from meetings.chat import note_versions

    note_versions.restore(meeting := queries.find(name))
    _print(meeting)


@click.command("remove-notes")
@id_argument
def remove_notes(name: str) -> None:
    """Remove the chat model's notes, and its previous ones, for good. Your own notes stay."""
    from meetings.chat import note_versions

    note_versions.remove(queries.find(name))


@click.command("cancel-notes")
@id_argument
def cancel_notes(name: str) -> None:
    """Stop writing a meeting's notes. Earlier notes stay."""
    if not queries.find(name).cancel(Kind.NOTES):
        click.echo("No notes are being written for this meeting.", err=True)


@click.command()
@id_argument
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the answer and its lines as JSON.")
def ask(name: str, words: tuple[str, ...], as_json: bool) -> None:
    """Ask the chat model about one meeting. Prints the answer, and the lines that it cites."""
    from meetings.chat import prompts, questions

    answer = asyncio.run(questions.ask(queries.find(name), " ".join(words)))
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
    for warning in answer.warnings:
        click.echo(f"Warning: {warning}", err=True)


def _print(meeting: Meeting) -> None:
    click.echo(f"{meeting.notes_title}\n\n{meeting.summary}")
    if meeting.notes_outdated:
        click.echo(f"Warning: {NOTES_OUTDATED}", err=True)


COMMANDS = (write_notes, restore_notes, remove_notes, cancel_notes, ask)
