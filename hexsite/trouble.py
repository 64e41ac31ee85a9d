"""Says what a failure of the disk or the database means, and what to do about it."""

import sqlite3
from errno import EACCES, EDQUOT, ENOSPC, EROFS

from django.db import DatabaseError

from common import disk, folders

STORAGE_ERRORS = (DatabaseError, sqlite3.Error, OSError)
DAMAGED = (
    "The database {} is damaged, and is left as it is. Stop Hexsite. Then either move the data "
    "folder away and run `hex restore FILE`, or move only that file away and run "
    "`hex meetings rebuild`, which lists your meetings again from their own files."
)


def explain(error: Exception) -> str:
    reason, folder, number = str(error), folders.data(), getattr(error, "errno", None)
    # Django's error has SQLite's as its cause. The low byte of the code is the kind of fault.
    code = getattr(error.__cause__ or error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return DAMAGED.format(folders.database_file())
    if isinstance(error, disk.NoRoom):
        return f"{error} Free some space."
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) or number in (ENOSPC, EDQUOT):
        return f"The disk is full or failing ({reason}). Free some space."
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) or (
        number in (EROFS, EACCES) and str(folder) in reason
    ):
        return (
            f"{folder} can't be written to ({reason}). Make it writable, or name another "
            "folder in $HEX_APPLICATION_SUPPORT_DIR."
        )
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}."
    return reason
