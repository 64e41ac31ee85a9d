"""Writes a snapshot to an archive, which gets its name only once it is whole."""

import glob
import os
import stat
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from common import disk, scratch
from common.errors import OwnerError
from hexsite.backup import contents, snapshot
from hexsite.backup.contents import Index

# Audio would hardly shrink.
COMPRESSIBLE = (".sqlite3", ".json", ".md")


def back_up(
    target: Path, replace: bool, on_progress: Callable[[float], None]
) -> tuple[Index, list[str]]:
    """Returns what the archive holds, and the names that were left out as not ours."""
    _check(target, replace)
    with FileLock(settings.DATA_DIR / "hexsite-backup.lock"):
        # Left by version 0.2, or on a disk that was away when Hexsite looked.
        for cut_short in target.parent.glob(f"{glob.escape(target.name)}.hexsite-*.partial"):
            scratch.remove(cut_short)
        try:
            with snapshot.take(target) as taken, scratch.new_file(target, replace=replace) as file:
                disk.require_room(target.parent, sum(w.st_size for _, w in taken.files.values()))
                index = _write(file, taken, on_progress)
        except FileExistsError:
            _check(target, replace)
            raise
    return index, taken.foreign


def _check(target: Path, replace: bool) -> None:
    if not target.parent.is_dir():
        raise OwnerError(f"There is no folder {target.parent}.")
    if target.parent.resolve().is_relative_to(settings.DATA_DIR.resolve()):
        raise OwnerError("A backup inside the data folder would be lost with it. Pick another.")
    if os.path.lexists(target) and not replace:
        raise OwnerError(f"{target} exists. Pick another name, or add --replace.")
    if target.exists() and not target.is_file():
        raise OwnerError(f"{target} is not a regular file.")


def _write(
    file: IO[bytes], taken: snapshot.Snapshot, on_progress: Callable[[float], None]
) -> Index:
    index = Index(
        format=contents.FORMAT,
        version=settings.VERSION,
        created=timezone.localtime().isoformat(timespec="seconds"),
        files={name: was.st_size for name, (_, was) in taken.files.items()},
    )
    done, total = 0, sum(index.files.values())
    with ZipFile(file, "w") as archive:
        archive.writestr(_member(contents.INDEX), index.model_dump_json())
        for name, (path, was) in taken.files.items():
            changed = OwnerError(f"{name} changed while it was being read. Try again.")
            if not (path.exists() and os.path.samestat(path.stat(), was)):
                raise changed
            left = was.st_size
            with path.open("rb") as source, archive.open(_member(name, left), "w") as member:
                while piece := source.read(min(left, contents.PIECE_BYTES)):
                    member.write(piece)
                    left, done = left - len(piece), done + len(piece)
                    on_progress(done / total)
            if left:
                raise changed
    return index


def _member(name: str, size: int = 0) -> ZipInfo:
    member = ZipInfo(name, time.localtime()[:6])
    # The size tells `zipfile` when it needs 64 bits, and the mode keeps an unzipped copy private.
    member.file_size, member.external_attr = size, (stat.S_IFREG | 0o600) << 16
    member.compress_type = ZIP_DEFLATED if name.endswith(COMPRESSIBLE) else ZIP_STORED
    return member
