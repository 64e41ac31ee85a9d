"""These work without the server, and change nothing."""

import json
import sys
from pathlib import Path

import click

from common import scratch
from common.commands.output import table, tell, warn
from common.wording import clock
from meetings import queries, times
from meetings.commands.group import meetings
from meetings.commands.options import json_option, meeting_argument
from meetings.documents import exports, formats
from meetings.models import SPEAKERS, SYSTEM, UNCONFIRMED, Meeting, Status
from meetings.search.highlighting import highlight
from streams.engine.text import clean_text

since_option = click.option("--since", metavar="WHEN", help="Only meetings from then on.")
until_option = click.option(
    "--until", metavar="WHEN", help="Only meetings before then. A date includes that day."
)


@meetings.command("list")
@since_option
@until_option
@click.option(
    "--limit", type=click.IntRange(1, queries.MAX_LISTED), default=20, help="How many to show."
)
@json_option
def list_meetings(since: str | None, until: str | None, limit: int, as_json: bool) -> None:
    """Show meetings, newest first."""
    found = queries.listing(since, until, limit)
    if as_json:
        click.echo(json.dumps(found))
        return
    rows = [
        (
            m["id"],
            times.local(m["timestamp_ms"]),
            clock(m["duration_ms"]),
            "paused" if m.get("paused") else m["status"],
            m["title"],
        )
        for m in found["meetings"]
    ]
    if rows:
        table(("ID", "STARTED", "LENGTH", "STATUS", "TITLE"), rows)
    tell(*(f"Skipped {each['id']}. {each['reason']}" for each in found["skipped"]))
    if found["truncated"]:
        tell("There are more. Raise --limit.")
    if not rows:
        tell("No meetings.")


@meetings.command()
@meeting_argument
@json_option
@click.option("--md", is_flag=True, help="Markdown, the default.")
@click.option("--txt", "--text", is_flag=True, help="Plain text.")
@click.option("--docx", is_flag=True, help="A Word document. Redirect it, or give --output.")
@click.option("--srt", is_flag=True, help="Subtitles.")
@click.option("--vtt", is_flag=True, help="Subtitles for the web.")
@click.option("--from", "start", metavar="TIME", help="Leave out what is before.")
@click.option("--to", "end", metavar="TIME", help="Leave out what is after.")
@click.option("--own-notes", is_flag=True, help="Include your own notes and bookmarks.")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write a new file, in the format of its extension.",
)
def show(
    meeting: Meeting,
    start: str | None,
    end: str | None,
    own_notes: bool,
    output: Path | None,
    **forms: bool,
) -> None:
    """Print a meeting, or export it as a document or as subtitles."""
    named = output.suffix.lower().lstrip(".") if output else ""
    chosen = [form.removeprefix("as_") for form, wanted in forms.items() if wanted]
    form, *others = chosen or [named or "md"]
    if others:
        raise click.UsageError("Pick one of --json, --md, --txt, --docx, --srt and --vtt.")
    if form not in exports.EXPORTS:
        endings = ", ".join(f".{each}" for each in exports.EXPORTS)
        raise click.UsageError(f"Hexsite can't write .{form} files. It writes {endings}.")
    if own_notes and form in ("srt", "vtt"):
        raise click.UsageError("Subtitles have no place for --own-notes.")
    if form == "docx" and not output and sys.stdout.isatty():
        raise click.UsageError("A DOCX can't be shown here. Add --output meeting.docx.")
    content = exports.export(meeting, form, start, end, own_notes=own_notes)
    if not output:
        click.echo(content, nl=False)
        return
    try:
        scratch.export(output, content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise click.ClickException(f"{output}: {error.strerror}.") from None
    if meeting.status != Status.COMPLETE:
        warn(f"The meeting is not complete, so {output} may lack lines.")


@meetings.command()
@click.argument("query", nargs=-1, required=True)
@since_option
@until_option
@click.option(
    "--limit",
    type=click.IntRange(1, queries.MAX_FOUND),
    default=10,
    help="How many meetings to show.",
)
@click.option(
    "--lines",
    type=click.IntRange(1, queries.MAX_LINES_FOUND),
    default=queries.MATCHES_A_MEETING,
    help="How many matching lines to give for each meeting.",
)
@json_option
def search(
    query: tuple[str, ...],
    since: str | None,
    until: str | None,
    limit: int,
    lines: int,
    as_json: bool,
) -> None:
    """Search transcripts and notes, best first. Quoted phrases must match."""
    words = " ".join(query)
    found = queries.search(words, since, until, limit, lines)
    if as_json:
        click.echo(json.dumps(found))
        return
    for result in found["results"]:
        _print_result(result, words)
    if found["ignored"]:
        click.echo(f"Too many words. Left out: {' '.join(found['ignored'])}", err=True)
    if more := found["more_meetings"]:
        click.echo(f"{more} more found. Raise --limit, or narrow the search.", err=True)
    if not found["results"]:
        hint = " To find a very common word, put it in quotes." * found["only_common_words"]
        click.echo(f"Nothing matches.{hint}", err=True)


def _print_result(result: queries.Found, query: str) -> None:
    def marked(text: str) -> str:
        pieces = highlight(clean_text(text), query)
        return "".join(click.style(piece, bold=True) if hit else piece for piece, hit in pieces)

    meeting = result["meeting"]
    click.echo(f"{meeting['id']}  {times.local(meeting['timestamp_ms'])}  {meeting['title']}")
    if result["in_notes"]:
        click.echo(f"  In its notes: {marked(result['notes_excerpt'])}")
    for entry in result["entries"]:
        label = entry["speaker"] or (SPEAKERS[SYSTEM] if entry["source"] == SYSTEM else "")
        label += UNCONFIRMED if entry.get("recognized") else ""
        click.echo(f"  {formats.plain_line(entry['start_ms'], label, marked(entry['text']))}")
    if result["more_entries"]:
        click.echo(f"  And {result['more_entries']} more. Raise --lines.")
