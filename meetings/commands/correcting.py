"""Correcting a transcript, and making it anew. These import the engine only when they run."""

import sys

import click
from django.conf import settings
from django.template.defaultfilters import pluralize

from common.printable import printable
from meetings import queries
from meetings.commands.lines import line_at, quote
from meetings.commands.options import from_option, id_argument
from meetings.commands.waiting import on_interrupt, wait_for
from meetings.errors import MeetingError
from meetings.models import Job, Kind, Meeting
from streams.commands.models import choice_in_force
from streams.commands.narration import prepare_here
from streams.commands.options import language_option
from streams.engine.models import catalog
from streams.engine.models.store import ModelStore
from streams.settings import language_for

drop_edits_option = click.option(
    "--drop-edits", is_flag=True, help="Don't ask before the edits made so far are dropped."
)


@click.command()
@id_argument
@click.argument("offset", metavar="TIME")
@click.argument("text")
@from_option
def edit(name: str, offset: str, text: str, earlier: str | None) -> None:
    """Change the text of the line at TIME. The original is kept."""
    from meetings.corrections import editing

    entry = line_at(queries.find(name), offset, earlier)
    editing.edit(entry, text, entry.text)
    click.echo(quote(entry))


@click.command()
@id_argument
@click.argument("word")
@click.argument("replacement")
@click.option("--add-to-vocabulary", is_flag=True, help="Listen for the replacement in future.")
def replace(name: str, word: str, replacement: str, add_to_vocabulary: bool) -> None:
    """Replace a whole word or phrase everywhere in a transcript, in any letter case."""
    from meetings.corrections import editing

    meeting = queries.find(name)
    if not editing.occurrences(meeting, word):
        raise MeetingError(f"{word!r} is not in this transcript as a whole word or phrase.")
    count = editing.replace(meeting, word, replacement, add_to_vocabulary)
    click.echo(f"Replaced in {count} place{pluralize(count)}.")


@click.command()
@id_argument
@click.argument("title")
def rename(name: str, title: str) -> None:
    """Give a meeting another title."""
    from meetings import storage

    storage.rename(queries.find(name), title)


@click.command("edits")
@id_argument
def list_edits(name: str) -> None:
    """Show the edited lines, each with its original."""
    from meetings.corrections import editing

    for entry in editing.edited(queries.find(name)).select_related("said_by"):
        click.echo(f"{quote(entry)}\n  was: {printable(entry.original_text or '')}")


@click.command()
@id_argument
@click.argument("offset", metavar="[TIME]", required=False)
@click.option("--all", "every_line", is_flag=True, help="Restore every edited line.")
@from_option
def restore(name: str, offset: str | None, every_line: bool, earlier: str | None) -> None:
    """Bring back what the model wrote in the line at TIME."""
    from meetings.corrections import editing

    if every_line == bool(offset):
        raise click.UsageError("Give the time of a line, or --all.")
    meeting = queries.find(name)
    if offset:
        editing.restore(entry := line_at(meeting, offset, earlier))
        click.echo(quote(entry))
    else:
        count = editing.restore_all(meeting)
        click.echo(f"Restored {count} line{pluralize(count)}.")


@click.command("transcribe-again")
@id_argument
@click.option("--model", "model_name", metavar="NAME", help="Another model than the one in use.")
@language_option
@drop_edits_option
def transcribe_again(
    name: str, model_name: str | None, language: str | None, drop_edits: bool
) -> None:
    """Transcribe a complete meeting again from its audio, with today's vocabulary."""
    from meetings.corrections import retranscription

    retranscription.check(meeting := queries.find(name))
    held, held_language = choice_in_force()
    model = catalog.find(model_name) if model_name else held
    language = model.checked_language(language) if language else language_for(model, held_language)
    droppable_edits = _agree_to_drop_edits(meeting, drop_edits, "Add --drop-edits to go on.")
    prepare_here(model, ModelStore(settings.MODELS_DIR))
    retranscription.request(meeting, model, language, droppable_edits)
    known_problem = meeting.speakers_problem
    with on_interrupt(lambda: retranscription.cancel(meeting)):
        wait_for(meeting, *Job.ON_SPEAKERS)
    if not (job := meeting.job(Kind.RETRANSCRIBE)):
        raise MeetingError("It was cancelled, and the transcript is as it was.")
    if job.problem:
        raise MeetingError(job.problem)
    if job.state == Job.State.HELD:
        advice = (
            "The new transcript waits, since lines were edited meanwhile. Run `hex meetings "
            f"use-new-transcript {meeting.id}`, or `hex meetings cancel-transcribing {meeting.id}`."
        )
        retranscription.accept(meeting, _agree_to_drop_edits(meeting, False, advice))
    click.echo(f"Transcribed again with {retranscription.model_of(job).title}.")
    if (problem := meeting.speakers_problem) not in ("", known_problem):
        click.echo(f"Warning: {problem}", err=True)


@click.command("use-new-transcript")
@id_argument
@drop_edits_option
def use_new_transcript(name: str, drop_edits: bool) -> None:
    """Accept the result of `transcribe-again`, if you edited lines while it ran."""
    from meetings.corrections import retranscription

    meeting = queries.find(name)
    droppable_edits = _agree_to_drop_edits(meeting, drop_edits, "Add --drop-edits to go on.")
    retranscription.accept(meeting, droppable_edits)


@click.command("cancel-transcribing")
@id_argument
def cancel_transcribing(name: str) -> None:
    """Stop transcribing a meeting again. Its transcript and edits stay."""
    from meetings.corrections import retranscription

    if not retranscription.cancel(queries.find(name)):
        click.echo("This meeting is not being transcribed again.", err=True)


def _agree_to_drop_edits(meeting: Meeting, agreed: bool, advice: str) -> str:
    """Returns the edits' digest. Where nobody can be asked, it refuses with the advice."""
    from meetings.corrections import editing

    digest, count = editing.digest(meeting), editing.edited(meeting).count()
    if digest and not agreed:
        loss = f"This would drop your edits of {count} line{pluralize(count)}."
        if not (sys.stdin and sys.stdin.isatty()):
            raise MeetingError(f"{loss} {advice}")
        if not click.confirm(f"{loss} Go on?", err=True):
            raise MeetingError(f"Your edits are kept. {advice}")
    return digest


COMMANDS = (
    rename,
    edit,
    replace,
    list_edits,
    restore,
    transcribe_again,
    use_new_transcript,
    cancel_transcribing,
)
