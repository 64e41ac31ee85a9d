from pathlib import Path

import click
from django.db import transaction
from rich.filesize import decimal

from common import control
from common.commands.output import table, tell
from streams.commands.narration import prepare_here
from streams.commands.options import language_option
from streams.engine import languages
from streams.engine.models import catalog, choosing
from streams.engine.models.catalog import OFFERED, REMOTE, SPEAKERS, Model
from streams.settings import (
    LANGUAGE,
    MODEL,
    REMOTE_SERVICE,
    language_for,
    language_warning,
    model_store,
    spoken_languages,
)


@click.group()
def models() -> None:
    """List, download, switch and remove speech models."""


@models.command("list")
def list_models() -> None:
    """Show the models. A star marks the one in use."""
    store, (held, _) = model_store(), choice_in_force()
    listed = dict.fromkeys([*OFFERED, held, SPEAKERS])
    unfinished = {
        m: size for m in listed if not store.installed(m) and (size := store.downloaded_bytes(m))
    }

    def row(model: Model) -> tuple[str, ...]:
        installed = "installed" if store.installed(model) and model != REMOTE else "-"
        return (
            "*" if model == held else "",
            model.name,
            "unfinished" if model in unfinished else installed,
            decimal(model.download_bytes) if model.sources else "-",
            decimal(unfinished.get(model, model.disk_bytes)) if model.sources else "-",
            str(len(model.languages) or "any"),
            f"{model.summary} {model.credit}".strip(),
        )

    table(("", "NAME", "STATE", "DOWNLOAD", "ON DISK", "LANGUAGES", "ABOUT"), map(row, listed))
    for model in listed:
        tell(model.missing_extra)
    if unfinished:
        click.echo(
            "`hex models prepare NAME` resumes an unfinished download, "
            "and `hex models remove NAME` deletes it.",
            err=True,
        )


@models.command()
@click.argument("name")
@click.option(
    "--from",
    "origin",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="For speakers: take this folder's embedding.onnx, and segmentation.onnx if it has one.",
)
def prepare(name: str, origin: Path | None) -> None:
    """Download, build and test a model, without switching to it."""
    model = catalog.find_installable(name)
    if origin and model != SPEAKERS:
        raise click.UsageError(f"--from is only for `hex models prepare {SPEAKERS.name}`.")
    prepare_here(model, origin)
    if server := control.find_server():
        server.call("retry-model")
    click.echo(f"{model.title} is installed.")


@models.command()
@click.argument("name")
@language_option
def use(name: str, language: str | None) -> None:
    """Switch to a model, or to a folder with a CTranslate2 Whisper model."""
    model = catalog.find(name)
    model.require_extra()
    wanted = model.checked_language(language) if language else LANGUAGE.get()
    language = language_for(model, wanted)
    server = control.find_server()
    # A server with nothing to offer yet should drop its own download at once.
    if not server or server.call("status")["state"] != "preparing":
        prepare_here(model)
    with transaction.atomic():
        MODEL.set(model.name)
        LANGUAGE.set(language)
    if server:
        server.call("status")
        prepare_here(model)
    click.echo(f"Using {model.title}, language {language}.")
    tell(language_warning(model, wanted, spoken_languages()))
    if model == REMOTE:
        access = REMOTE_SERVICE.stored()
        click.echo(access.refusal() or f"Audio is now sent to {access.host}.", err=True)


@models.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete a model or its unfinished download. A folder of your own is only forgotten."""
    model, store = catalog.find_installable(name), model_store()
    if server := control.find_server():
        status = server.call("status")
        if status["model"] == model.name and status["state"] != "failed":
            raise click.ClickException(f"{model.title} is in use. Switch with `hex models use`.")
    was_installed = store.installed(model) or store.downloaded_bytes(model)
    store.remove(model)
    click.echo(f"{model.title} {'is removed' if was_installed else 'was not installed'}.")


def choice_in_force() -> tuple[Model, str]:
    """A running server may have been started with another model than the chosen one."""
    if server := control.find_server():
        status = server.call("status")
        return catalog.from_stored(status["model"]), status["language"]
    model = catalog.from_stored(MODEL.get())
    return model, language_for(model, LANGUAGE.get())


def choice_for_run(
    model_name: str | None, language: str | None, download: bool = False
) -> tuple[Model, str]:
    """The choice in force, except where --model or --language says otherwise."""
    if download:
        wanted = languages.normalize(language or "")
        prepare_here(choosing.to_get(wanted if wanted in languages.NAMES else languages.AUTO))
    held, held_language = choice_in_force()
    model = catalog.find(model_name) if model_name else held
    if model_name:
        model.require_extra()
    if language and not model_name:
        return choosing.for_language(held, language, model_store())
    if language:
        return model, model.checked_language(language)
    return model, language_for(model, held_language)
