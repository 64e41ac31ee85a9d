"""The process that prepares one model, so that its memory is never the server's.

Run as `python -m streams.engine.models.builder NAME MODELS_FOLDER [offline] [from=FOLDER]`. It
prints one JSON object a line, progress or an error, and quits when its standard input closes.
"""

import gc
import json
import os
import shutil
import sys
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from filelock import FileLock

from common import disk, libraries
from common.children import exit_with_parent
from streams.engine.models import catalog, download, loading, proof, speakers
from streams.engine.models.catalog import SPEAKERS, Model, ModelError
from streams.engine.models.preparation import Progress
from streams.engine.models.store import ModelStore


def prepare(
    model: Model, store: ModelStore, *, offline: bool = False, origin: Path | None = None
) -> None:
    """`origin` is a folder with the owner's own speaker models, which replace installed ones."""
    store.root.mkdir(parents=True, exist_ok=True)
    with FileLock(store.lock_path(model)):
        if store.installed(model) and not origin:
            return
        if not model.sources:
            _prove(model, store.folder(model))
            store.mark_installed(model)
            return
        built = store.scratch(model) / "built"
        shutil.rmtree(built, ignore_errors=True)
        built.mkdir(parents=True)
        with disk.watching(store.root, partial(_give_up, model)):
            _build(model, store, built, offline, origin)
        _prove(model, built)
        # Windows won't move a folder while the tested model still has its files open.
        gc.collect()
        store.install(model, built)
        shutil.rmtree(store.scratch(model), ignore_errors=True)


def _build(
    model: Model, store: ModelStore, folder: Path, offline: bool, origin: Path | None
) -> None:
    supplied = speakers.supplied_files(origin) if origin else {}
    sources = _sources(speakers.left_to_download(supplied) if supplied else model, store, offline)
    disk.require_room(folder, model.disk_bytes)
    _tell(Progress("building"))
    if model == SPEAKERS:
        speakers.build(sources, supplied, folder)
    else:
        loading.build(model, sources, folder)


def _sources(model: Model, store: ModelStore, offline: bool) -> dict[str, Path]:
    """An earlier run's files may have been damaged since, as by a power cut."""
    if store.downloaded_bytes(model):
        with suppress(download.CorruptFiles):
            return _download(model, store.downloads(model), offline)
    return _download(model, store.downloads(model), offline)


def _download(model: Model, folder: Path, offline: bool) -> dict[str, Path]:
    def report(done: int) -> None:
        _tell(Progress("downloading", done, model.download_bytes))

    paths = download.download(model, folder, report, offline=offline)
    _tell(Progress("verifying"))
    download.verify(model.sources, paths, folder)
    return paths


def _prove(model: Model, folder: Path) -> None:
    _tell(Progress("testing"))
    if model == SPEAKERS:
        speakers.prove(folder)
    elif not proof.matches(proof.read_by(loading.load(model, folder))):
        raise ModelError(f"{model.title} misread the test sentence on this computer.")


def _tell(progress: Progress) -> None:
    print(json.dumps(asdict(progress)), flush=True)


def _tell_failure(model: Model, error: Exception) -> None:
    problem = str(error)
    if not isinstance(error, ModelError):
        reason = libraries.explain(error) if libraries.failed_to_load(error) else error
        problem = f"Could not prepare {model.title}: {reason}"
    print(json.dumps({"error": problem}), flush=True)


def _give_up(model: Model, error: Exception) -> None:
    """The parent removes what was built."""
    _tell_failure(model, error)
    os._exit(1)


def main(name: str, root: str, *flags: str) -> int:
    model = SPEAKERS if name == SPEAKERS.name else catalog.from_stored(name)
    origin = next((Path(f.removeprefix("from=")) for f in flags if f.startswith("from=")), None)
    exit_with_parent(1)
    try:
        prepare(model, ModelStore(Path(root)), offline="offline" in flags, origin=origin)
    except Exception as error:
        _tell_failure(model, error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
