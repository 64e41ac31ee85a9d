"""Where `hex transcribe` puts each result."""

import os
import tempfile
from itertools import chain, count
from pathlib import Path

import click

from common import scratch
from common.commands.output import tell, warn
from common.printable import printable

# Most file systems allow 255, and a number and an ending are added.
MAX_STEM_BYTES = 240


def prepare(folder: Path) -> None:
    """Fails now, and not after an hour of work, if nothing can be written there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        message = printable(f"Can't write to {click.format_filename(folder)}: {error.strerror}.")
        raise click.ClickException(message) from None


def deliver(folder: Path | None, name: str, output_format: str, output: str) -> bool:
    """Prints the result, or saves it and prints where. False if it could not be saved."""
    if folder:
        try:
            path = _save(folder, name, output_format, output)
        except OSError as error:
            tell(f"Error: {name}: {error.strerror}. Its result is printed instead.")
        else:
            click.echo(printable(click.format_filename(path)))
            return True
    click.echo(output, nl=False)
    return not folder


def _save(folder: Path, name: str, output_format: str, output: str) -> Path:
    """Names the file after its recording. Where that name is taken, it gets a number."""
    stem = "stdin" if name == "-" else Path(name).stem
    while len(os.fsencode(stem)) > MAX_STEM_BYTES:
        stem = stem[:-1]
    ending = "txt" if output_format == "text" else output_format
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    while True:
        path = folder / f"{next(stems)}.{ending}"
        try:
            scratch.export(path, output.encode())
        except FileExistsError:
            continue
        if path.stem != stem:
            warn(f"{name}: {stem}.{ending} exists, so this is {path.name}.")
        return path
