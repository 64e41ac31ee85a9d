"""Fetches a model's source files and checks them against their recorded hashes."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from huggingface_hub import try_to_load_from_cache

from common import disk
from streams.engine.models.catalog import LOCKED, Model, ModelError
from streams.engine.models.sources import File, Source
from streams.engine.models.transfer import Transfer, size_of


class CorruptFiles(ModelError):
    pass


def download(
    model: Model, scratch: Path, report: Callable[[int], None], *, offline: bool = False
) -> dict[str, Path]:
    """Goes on from what `scratch` holds. Files in the user's Hugging Face cache are read there."""
    files = {file: source for source in model.sources for file in source.files}
    paths = {file.name: _cached(files[file], file) or scratch / file.name for file in files}
    own = [file for file in files if paths[file.name] == scratch / file.name]

    def lacking(file: File) -> int:
        return max(file.size - size_of(paths[file.name]), 0)

    def report_progress() -> None:
        report(model.download_bytes - sum(map(lacking, own)))

    report_progress()
    transfers = {source: Transfer(source, report_progress) for source in model.sources}
    for file in filter(lacking, own):
        if offline:
            raise ModelError(LOCKED)
        scratch.mkdir(parents=True, exist_ok=True)
        disk.require_room(scratch, sum(map(lacking, own)))
        transfers[files[file]].complete(file, paths[file.name])
    report_progress()
    return paths


def verify(sources: Iterable[Source], paths: dict[str, Path], scratch: Path) -> None:
    """Deletes the corrupt files in `scratch`, and none in the user's cache."""
    files = [file for source in sources for file in source.files]
    if corrupt := [paths[f.name] for f in files if _sha256(paths[f.name]) != f.sha256]:
        for path in corrupt:
            if path.is_relative_to(scratch):
                path.unlink()
        raise CorruptFiles(f"{corrupt[0]} does not have its recorded SHA-256.")


def _cached(source: Source, file: File) -> Path | None:
    found = try_to_load_from_cache(source.repository, file.name, revision=source.revision)
    return Path(found) if isinstance(found, str) else None


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
