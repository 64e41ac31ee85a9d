"""Checks an archive, and unpacks it into a data folder that holds nothing of ours yet."""

import json
import os
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from errno import EINVAL
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.conf import settings
from django.db.migrations.loader import MigrationLoader

from common import control, disk, folders, scratch
from common.errors import OwnerError
from common.files import make_durable
from hexsite.backup import contents, staging
from hexsite.backup.contents import Index
from hexsite.database import folder_lock

MAX_INDEX_BYTES = 64 * 1024**2
DAMAGED = "This file is damaged, or is not a backup from `hex backup`. Nothing was restored."
NEWER = "This backup is from a newer Hexsite. Upgrade Hexsite to restore it."
# `zipfile` has no one error for a bad archive.
FAULTS = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError)


def restore(source: Path, on_progress: Callable[[float], None]) -> Index:
    with _refusing_damage(), ZipFile(source) as archive:
        index = _read_index(archive)
        folders.make_private(settings.DATA_DIR)
        with scratch.interruptible(), folder_lock():
            staging.settle()
            _require_room(index)
            try:
                _unpack(archive, index, on_progress)
                _check_database(staging.unfinished() / contents.DATABASE)
                staging.commit()
            finally:
                staging.settle()
    return index


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except FAULTS:
        raise OwnerError(DAMAGED) from None
    except OSError as error:
        # A damaged offset makes it seek to before the start.
        if error.errno == EINVAL:
            raise OwnerError(DAMAGED) from None
        raise


def _read_index(archive: ZipFile) -> Index:
    members = archive.infolist()
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise OwnerError(DAMAGED)
    with archive.open(contents.INDEX) as file:
        stored = json.loads(file.read(MAX_INDEX_BYTES))
    if stored["format"] > contents.FORMAT or _number(stored["version"]) > _number(settings.VERSION):
        raise OwnerError(NEWER)
    index = Index.model_validate(stored)
    found = [(m.filename, m.file_size) for m in members if m.filename != contents.INDEX]
    for name, _ in found:
        if not contents.belongs(name):
            raise OwnerError(
                f"This archive holds {name!r}, which has no place in the data folder. "
                "Nothing was restored."
            )
    if sorted(found) != sorted(index.files.items()) or contents.DATABASE not in index.files:
        raise OwnerError(DAMAGED)
    return index


def _number(version: str) -> list[int]:
    return [*map(int, re.findall("[0-9]+", version)[:3])]


def _require_room(index: Index) -> None:
    """Models and other programs' files may be there already."""
    folder = settings.DATA_DIR
    if control.is_running():
        raise OwnerError("Hexsite is running. Stop it with `hex stop`, and restore then.")
    places = {"/".join(name.split("/")[:2]) for name in index.files} | {f"{contents.DATABASE}-wal"}
    if taken := sorted(place for place in places if os.path.lexists(folder / place)):
        raise OwnerError(
            f"{folder} is not empty: it has {taken[0]}. Move that folder away, or name an empty "
            "one in $HEX_APPLICATION_SUPPORT_DIR."
        )
    try:
        disk.require_room(folder, needed := sum(index.files.values()))
    except disk.NoRoom as error:
        raise OwnerError(f"This backup needs {needed / 1e6:,.0f} MB in {folder}. {error}") from None


def _unpack(archive: ZipFile, index: Index, on_progress: Callable[[float], None]) -> None:
    """`zipfile` tests each file's checksum as it reads the end."""
    done, total = 0, sum(index.files.values())
    for name, size in index.files.items():
        for folder in reversed(Path(name).parents):
            folders.make_private(staging.unfinished() / folder)
        with archive.open(name) as member, disk.Writer(staging.unfinished() / name) as file:
            while piece := member.read(contents.PIECE_BYTES):
                done += file.write(piece)
                on_progress(done / total)
            if file.tell() != size:
                raise OwnerError(DAMAGED)
            make_durable(file)


def _check_database(path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as database:
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
            sound = contents.is_sound(database)
    except sqlite3.DatabaseError:
        sound = False
    if not sound:
        raise OwnerError(DAMAGED)
    if applied - MigrationLoader(None).graph.nodes.keys():
        raise OwnerError(NEWER)
