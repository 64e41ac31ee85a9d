import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import click
from rich.filesize import decimal

from common.commands.output import tell, warn
from common.commands.sources import as_file
from streams.commands import results, transcripts
from streams.commands.models import choice_for_run
from streams.commands.options import (
    download_option,
    language_option,
    parse_speaker_count,
    track_option,
)
from streams.commands.worker import FileFailed, Worker
from streams.engine import marks
from streams.engine.models.catalog import MULTILINGUAL
from streams.settings import changes_wanted, keep_first_choice
from streams.styles.apply import commands, style_final
from streams.styles.style import Change, Style


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "srt", "vtt", "rttm"], case_sensitive=False),
    default="text",
    help="Plain text is the default. srt and vtt are subtitles, json has each word's times, and "
    "rttm says only who spoke when.",
)
@click.option("--model", "model_name", metavar="NAME", help="Another model than the one in use.")
@language_option
@download_option
@track_option
@click.option(
    "--style",
    "style_name",
    type=click.Choice([style.value for style in Style], case_sensitive=False),
    default=Style.VERBATIM.value,
    help="Drop fillers, obey spoken punctuation and write numbers, as dictation does.",
)
@click.option(
    "--speakers",
    metavar="auto|N",
    callback=parse_speaker_count,
    help="Say who spoke. Give their number if you know it.",
)
@click.option(
    "--output-dir",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write a file for each FILE here, and print its name. Nothing is overwritten.",
)
def transcribe(
    files: tuple[str, ...],
    output_format: str,
    model_name: str | None,
    language: str | None,
    download: bool,
    track: int | None,
    style_name: str,
    speakers: int | str | None,
    output_dir: Path | None,
) -> None:
    """Print the text of audio or video files. FILE may be - for standard input."""
    if not model_name:
        keep_first_choice()
    model, language = choice_for_run(model_name, language, download)
    style, changes = Style(style_name), changes_wanted()
    # A subtitle or a speaker's turn is one line, where "1." would read worse than "First,".
    if speakers or output_format in ("srt", "vtt"):
        changes -= {Change.LAYOUT}
    terms = commands(style, language, changes)
    styled = partial(style_final, style=style, language=language, changes=changes)
    count = speakers if isinstance(speakers, int) else None
    recording_ids = transcripts.recording_ids(files)
    failed, lacks_model, separator = False, False, ""
    if output_dir:
        results.prepare(output_dir)
    with closing(Worker(None if output_format == "rttm" else model, track)) as worker:
        for name, recording_id in zip(files, recording_ids, strict=True):
            try:
                with as_file(name) as path:
                    if output_format == "rttm":
                        turns, warnings = worker.diarize(name, path, count)
                        output = transcripts.rttm(recording_id, turns)
                    elif speakers:
                        # Speakers come first, so that a fault of theirs costs no transcription.
                        turns, _ = worker.diarize(name, path, count)
                        final = worker.transcribe(name, path, language, terms)
                        speeches = transcripts.speeches(final, turns, styled)
                        output = transcripts.with_speakers(name, final, speeches, output_format)
                        output, warnings = separator + output, final.warnings
                        separator = "\n" if output_format == "text" and not output_dir else ""
                    else:
                        final = worker.transcribe(name, path, language, terms)
                        final = transcripts.styled_by_channel(final, styled)
                        output = transcripts.render(name, final, output_format)
                        warnings = final.warnings
            except (FileFailed, OSError) as error:
                reason = f"{error.strerror}." if isinstance(error, OSError) else error
                tell(f"Error: {name}: {reason}")
                failed = True
            else:
                failed |= not results.deliver(output_dir, name, output_format, output)
                warn(*(f"{name}: {warning}" for warning in warnings))
                lacks_model |= marks.lacks_model(warnings)
    if lacks_model:
        size = decimal(MULTILINGUAL.download_bytes)
        tell(f"Add --download to get {MULTILINGUAL.title} ({size}) and read it again.")
    sys.exit(failed)
