"""What a backup holds. It is a ZIP file, with the data folder's own names and an index."""

import re
import sqlite3
from pathlib import Path

from pydantic import BaseModel

from meetings import layout

FORMAT = 1
INDEX = "hexsite-backup.json"
DATABASE = "hexsite.sqlite3"
PIECE_BYTES = 1024 * 1024
OUR_FILE = re.compile(r"hexsite-[a-z0-9.-]*[a-z0-9]")
OF_THIS_RUN = re.compile(
    r"hexsite-(control\.json|clock\.json|worker-.*|uploads|restoring|restored|scratch-.*)"
    r"|hexsite-(spare|erased)|hexsite.*\.lock|local-api\.json"
    r"|hexsite\.sqlite3-(wal|shm)|\.hexsite-.*"
)
MODELS = "hexsite-models"


class Index(BaseModel):
    format: int
    version: str
    created: str
    files: dict[str, int]
    """Each one's size, by its name."""


def belongs(name: str) -> bool:
    """Only these names are ever written or restored, and none leads out of the data folder."""
    match name.split("/"):
        case [file]:
            left_out = file in (INDEX, MODELS) or OF_THIS_RUN.fullmatch(file)
            return file == DATABASE or bool(OUR_FILE.fullmatch(file) and not left_out)
        case ["meetings", file]:
            return bool(layout.UPLOAD.fullmatch(file))
        case ["meetings", folder, file]:
            return bool(layout.ID.fullmatch(folder)) and file in layout.FILES
    return False


def meeting_count(index: Index) -> int:
    return len({Path(name).parent for name in index.files if name.count("/") == 2})


def is_sound(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
