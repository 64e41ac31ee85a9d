"""The data folder as it is at one moment, while others go on writing to it.

The write lock is held only while a read transaction is opened and the files are hard-linked.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from django.conf import settings
from django.db import DatabaseError, transaction

from common import disk, erasing, scratch
from common.folders import database_file
from hexsite.backup import contents
from hexsite.trouble import DAMAGED
from meetings import layout, storage
from meetings.models import Meeting, root
from meetings.recovery import leftovers

LINKS = ".hexsite-backup"
# In SQLite's file header. Its documentation gives this way to leave WAL mode without opening it.
JOURNAL_MODE_OFFSET, WITHOUT_LOG = 18, b"\1\1"


@dataclass
class Snapshot:
    links: Path
    files: dict[str, tuple[Path, os.stat_result]] = field(default_factory=dict)
    """By its name in the archive: where to read it, and how it was. A track may grow further."""

    foreign: list[str] = field(default_factory=list)

    def add(self, path: Path) -> None:
        """A hard link takes no time or space, and outlasts a replacement or a deletion."""
        name = path.relative_to(settings.DATA_DIR).as_posix()
        if not (contents.belongs(name) and path.is_file()):
            if path.exists():
                self.foreign.append(name)
            return
        link = self.links / str(len(self.files))
        try:
            link.hardlink_to(path.resolve())
        except OSError:
            # The file system has none. If the file changes before it is read, the backup fails.
            link = path
        with suppress(FileNotFoundError):
            self.files[name] = link, link.stat()


@contextmanager
def take(target: Path) -> Iterator[Snapshot]:
    """The database is copied beside the target, since the data folder's disk may be full."""
    storage.refresh_files()
    with scratch.beside(root() / LINKS) as links, scratch.beside(target) as folder:
        # Without this folder there are no links.
        with suppress(OSError):
            links.mkdir(mode=0o700)
        folder.mkdir(mode=0o700)
        snapshot, copy = Snapshot(links), folder / contents.DATABASE
        with closing(sqlite3.connect(database_file(), timeout=20)) as reading:
            # Files change together with their rows in a transaction, so this holds both still.
            with transaction.atomic():
                reading.execute("BEGIN")
                reading.execute("SELECT count(*) FROM django_migrations").fetchall()
                _add_files(snapshot)
            # Writers go on from here, and `reading` does not see what they write.
            _copy_what_is_kept(reading, copy)
        snapshot.files[contents.DATABASE] = copy, copy.stat()
        yield snapshot


def _copy_what_is_kept(database: sqlite3.Connection, copy: Path) -> None:
    disk.require_room(copy.parent, database_file().stat().st_size)
    # A network drive may have neither locks nor the shared memory of a write-ahead log.
    unlocked = f"file:{quote(bytes(copy))}?nolock=1"
    with closing(sqlite3.connect(unlocked, uri=True)) as own:
        database.backup(own)
    database.rollback()
    with copy.open("r+b") as file:
        file.seek(JOURNAL_MODE_OFFSET)
        file.write(WITHOUT_LOG)
    with closing(sqlite3.connect(unlocked, uri=True, isolation_level=None)) as own:
        own.execute("PRAGMA journal_mode=OFF")
        if not contents.is_sound(own):
            raise DatabaseError(DAMAGED.format(database_file()))
        erasing.merge_indexes(own, copy.parent)
        erasing.vacuum(own, copy)


def _add_files(snapshot: Snapshot) -> None:
    known = database_file(), root(), settings.MODELS_DIR, settings.DATA_DIR / contents.MODELS
    for path in sorted(settings.DATA_DIR.iterdir()):
        if path not in known and not contents.OF_THIS_RUN.fullmatch(path.name):
            snapshot.add(path)
    listed, stale = set(Meeting.objects.values_list("id", flat=True)), storage.stale_ids()
    for path in sorted(root().glob("*")):
        if path.name in listed or layout.is_ours(path):
            # These would hold what has since been removed, and a restore writes them anew.
            outdated = layout.TEXT_FILES if path.name in stale else ()
            for file in sorted(path.iterdir()):
                if not (layout.LITTER.fullmatch(file.name) or file.name in outdated):
                    snapshot.add(file)
        elif not path.name.startswith((LINKS, leftovers.ARRIVING, leftovers.LEAVING)):
            snapshot.add(path)
