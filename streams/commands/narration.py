"""Tells the terminal how a model's preparation goes."""

import asyncio
from concurrent.futures import wait
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.filesize import decimal

from common.commands.output import Report, progress_bar
from common.outbound.services import NEVER_ONLINE
from streams.engine.models import catalog
from streams.engine.models.catalog import Model
from streams.engine.models.preparation import Preparation
from streams.settings import model_store

if TYPE_CHECKING:
    from streams.engine.engine import Engine

REFRESH_SECONDS = 0.1
SMALL_MODEL = "whisper_base"


def prepare_here(model: Model, origin: Path | None = None) -> None:
    """Installs a model, unless it is installed and no folder of other files is given."""
    model.require_extra()
    store = model_store()
    if not origin:
        if store.installed(model):
            return
        _announce(model)
    preparation = Preparation(model, store, offline=NEVER_ONLINE.get(), origin=origin)
    try:
        with progress_bar(logged=True) as report:
            while not wait([preparation.done], REFRESH_SECONDS).done:
                _report(preparation, report)
                if NEVER_ONLINE.get():
                    preparation.go_offline()
    finally:
        preparation.cancel()
    preparation.done.result()


async def narrate(engine: "Engine") -> None:
    """Follows each model that the server takes up."""
    # Not at the top, since it brings in the engine, which would slow every command.
    from streams.api.choices import upload_refusal, upload_target

    while True:
        held, loaded = engine.held, engine.loaded
        if not (engine.store.installed(held.model) or held.model.missing_extra):
            _announce(held.model)
            _suggest_smaller(held.model)
            with progress_bar(logged=True) as report:
                while not (await asyncio.wait([loaded], timeout=REFRESH_SECONDS))[0]:
                    if preparation := engine.preparations.get(held.model.name):
                        _report(preparation, report)
        await asyncio.wait([loaded])
        if refusal := upload_refusal(engine):
            click.echo(f"{engine.held.model.title} is blocked. {refusal}", err=True)
        elif target := upload_target(engine):
            click.echo(f"Audio is sent to {target.host}.")
        elif held.recognizer:
            click.echo(f"{held.model.title} is ready, on {held.recognizer.device}.")
        elif held is engine.held:
            click.echo(f"{held.problem} `hex models use NAME` tries again.", err=True)
        while held is engine.held:  # noqa: ASYNC110
            await asyncio.sleep(1)


def _announce(model: Model) -> None:
    if model.sources:
        sizes = f"{decimal(model.download_bytes)} to download, {decimal(model.disk_bytes)} to keep"
        click.echo(f"Preparing {model.title} ({model.name}), once: {sizes}.", err=True)


def _suggest_smaller(model: Model) -> None:
    small = catalog.find(SMALL_MODEL)
    if model.download_bytes > small.download_bytes:
        click.echo(
            f"For a smaller model, run `hex models use {small.name}` "
            f"({decimal(small.download_bytes)}). `hex models list` shows them all.",
            err=True,
        )


def _report(preparation: Preparation, report: Report) -> None:
    report(preparation.label, preparation.progress.share)
