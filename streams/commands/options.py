"""The options that `hex transcribe` and `hex meetings` share."""

from contextlib import suppress
from typing import Any

import click

from streams.engine.speakers.turns import MAX_SPEAKERS

AUTO = "auto"
language_option = click.option(
    "--language", metavar="LANGUAGE", help="A name such as German, a code such as de, or auto."
)
download_option = click.option(
    "--download", is_flag=True, help="First get a model for the languages that Parakeet lacks."
)
track_option = click.option(
    "--track",
    type=click.IntRange(min=1),
    metavar="N",
    help="Read only audio track N. The first is 1.",
)


def parse_speaker_count(context: click.Context, option: click.Parameter, typed: str | None) -> Any:
    if typed is None or (typed := typed.strip().lower()) == AUTO:
        return typed
    with suppress(ValueError):
        if 1 <= int(typed) <= MAX_SPEAKERS:
            return int(typed)
    raise click.BadParameter(f"Give auto, or a number from 1 to {MAX_SPEAKERS}.")
