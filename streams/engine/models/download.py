"""Fetches a model's source files and checks them against their recorded hashes."""

import hashlib
import io
from collections.abc import Callable
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tqdm import tqdm

from streams.engine.models.catalog import LOCKED, ModelError
from streams.engine.models.sources import File, Source


def download(
    source: Source, scratch: Path, report: Callable[[int], None], *, offline: bool = False
) -> dict[str, Path]:
    """Files that the user's own Hugging Face cache has are read there, and left there."""
    paths, done = {}, 0
    for file in source.files:
        report(done)
        cached = try_to_load_from_cache(source.repository, file.name, revision=source.revision)
        if isinstance(cached, str):
            paths[file.name] = Path(cached)
        elif offline:
            raise ModelError(LOCKED)
        else:
            paths[file.name] = _fetch(source, file, scratch, done, report)
        done += file.size
    report(done)
    return paths


def verify(source: Source, paths: dict[str, Path]) -> None:
    for file in source.files:
        with paths[file.name].open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != file.sha256:
                raise ModelError(f"{paths[file.name]} does not have its recorded SHA-256.")


def _fetch(
    source: Source, file: File, scratch: Path, done: int, report: Callable[[int], None]
) -> Path:
    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *, initial: int = 0, **_: object) -> None:
            super().__init__(initial=initial, file=io.StringIO(), mininterval=0.2)

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            report(done + int(self.n))

    try:
        path = hf_hub_download(
            source.repository,
            file.name,
            revision=source.revision,
            local_dir=scratch,
            tqdm_class=Reporter,
        )
    except Exception as error:
        reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(f"Could not download {source.repository}: {reason}.") from error
    return Path(path)
