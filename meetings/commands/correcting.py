"""Correcting a transcript, and making it anew."""

import sys

import click
from django.template.defaultfilters import pluralize

from common.commands.output import warn
from common.printable import printable
from meetings import storage, times
from meetings.commands.group import meetings
from meetings.commands.options import from_option, meeting_argument, speaker_argument
from meetings.commands.waiting import on_interrupt, wait_for
from meetings.corrections import editing, retranscription, speakers
from meetings.documents import formats
from meetings.errors import MeetingError
from meetings.models import Entry, Job, Kind, Meeting
from streams.commands.models import choice_for_run
from streams.commands.narration import prepare_here
from streams.commands.options import download_option, language_option
from streams.engine.text import clean_text

drop_edits_option = click.option(
    "--drop-edits", is_flag=True, help="Don't ask before the edits made so far are dropped."
)


@meetings.command()
@meeting_argument
@click.argument("offset", metavar="TIME")
@click.argument("text")
@from_option
def edit(meeting: Meeting, offset: str, text: str, earlier: str | None) -> None:
    """Change the text of the line at TIME. The original is kept."""
    entry = _line_at(meeting, offset, earlier)
    editing.edit(entry, text, entry.text)
    click.echo(_quote(entry))


@meetings.command()
@meeting_argument
@click.argument("word")
@click.argument("replacement")
@click.option("--add-to-vocabulary", is_flag=True, help="Listen for the replacement in future.")
def replace(meeting: Meeting, word: str, replacement: str, add_to_vocabulary: bool) -> None:
    """Replace a whole word or phrase everywhere in a transcript, in any letter case."""
    if not editing.occurrences(meeting, word):
        raise MeetingError(f"{word!r} is not in this transcript as a whole word or phrase.")
    count = editing.replace(meeting, word, replacement, add_to_vocabulary)
    click.echo(f"Replaced in {count} place{pluralize(count)}.")


@meetings.command()
@meeting_argument
@click.argument("title")
def rename(meeting: Meeting, title: str) -> None:
    """Give a meeting another title."""
    storage.rename(meeting, title)


@meetings.command("edits")
@meeting_argument
def list_edits(meeting: Meeting) -> None:
    """Show the edited lines, each with its original."""
    for entry in editing.edited(meeting).select_related("said_by"):
        click.echo(f"{_quote(entry)}\n  was: {printable(entry.original_text or '')}")


@meetings.command()
@meeting_argument
@click.argument("offset", metavar="[TIME]", required=False)
@click.option("--all", "every_line", is_flag=True, help="Restore every edited line.")
@from_option
def restore(meeting: Meeting, offset: str | None, every_line: bool, earlier: str | None) -> None:
    """Bring back what the model wrote in the line at TIME."""
    if every_line == bool(offset):
        raise click.UsageError("Give the time of a line, or --all.")
    if offset:
        editing.restore(entry := _line_at(meeting, offset, earlier))
        click.echo(_quote(entry))
    else:
        count = editing.restore_all(meeting)
        click.echo(f"Restored {count} line{pluralize(count)}.")


@meetings.command()
@meeting_argument
@click.argument("offset", metavar="TIME")
@speaker_argument
@from_option
def reassign(meeting: Meeting, offset: str, label: str, earlier: str | None) -> None:
    """Give the line at TIME to another speaker. With `new` as SPEAKER, one is added."""
    entry = _line_at(meeting, offset, earlier)
    speakers.reassign(entry, None if label.lower() == "new" else speakers.find(meeting, label))
    click.echo(_quote(entry))


@meetings.command("transcribe-again")
@meeting_argument
@click.option("--model", "model_name", metavar="NAME", help="Another model than the one in use.")
@language_option
@download_option
@drop_edits_option
def transcribe_again(
    meeting: Meeting, model_name: str | None, language: str | None, download: bool, drop_edits: bool
) -> None:
    """Transcribe a complete meeting again from its audio, with today's vocabulary."""
    retranscription.check(meeting)
    model, language = choice_for_run(model_name, language or meeting.language, download)
    droppable_edits = _agree_to_drop_edits(meeting, drop_edits, "Add --drop-edits to go on.")
    prepare_here(model)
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
        warn(problem)


@meetings.command("use-new-transcript")
@meeting_argument
@drop_edits_option
def use_new_transcript(meeting: Meeting, drop_edits: bool) -> None:
    """Accept the result of `transcribe-again`, if you edited lines while it ran."""
    droppable_edits = _agree_to_drop_edits(meeting, drop_edits, "Add --drop-edits to go on.")
    retranscription.accept(meeting, droppable_edits)


@meetings.command("cancel-transcribing")
@meeting_argument
def cancel_transcribing(meeting: Meeting) -> None:
    """Stop transcribing a meeting again. Its transcript and edits stay."""
    if not retranscription.cancel(meeting):
        click.echo("This meeting is not being transcribed again.", err=True)


def _line_at(meeting: Meeting, offset: str, label: str | None) -> Entry:
    speaker = speakers.find(meeting, label) if label else None
    return speakers.line_at(meeting, times.offset_ms(offset), speaker)


def _quote(entry: Entry) -> str:
    return formats.plain_line(entry.start_ms, entry.qualified_speaker, clean_text(entry.text))


def _agree_to_drop_edits(meeting: Meeting, agreed: bool, advice: str) -> str:
    """Returns the edits' digest. Where nobody can be asked, it refuses with the advice."""
    digest, count = editing.digest(meeting), editing.edited(meeting).count()
    if digest and not agreed:
        loss = f"This would drop your edits of {count} line{pluralize(count)}."
        if not (sys.stdin and sys.stdin.isatty()):
            raise MeetingError(f"{loss} {advice}")
        if not click.confirm(f"{loss} Go on?", err=True):
            raise MeetingError(f"Your edits are kept. {advice}")
    return digest
