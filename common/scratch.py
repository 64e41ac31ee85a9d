"""Temporary files and folders that don't outlast their work, however it ends.

Each is noted in the data folder before it is made. Its process holds a lock on the note, which
the system frees at a kill or a power cut, and `sweep` then knows what to remove.
"""

import os
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from errno import EEXIST
from pathlib import Path

from filelock import FileLock

from common import disk, folders
from common.files import make_durable, sync_folder

NOTE = "hexsite-scratch-"
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
# Leaves room for the ending in a name of 255 bytes.
MAX_NAME_LENGTH = 50
ABANDONED_SECONDS = 60


@contextmanager
def interruptible() -> Iterator[None]:
    """A signal that would end the process on the spot lets this block clean up first."""
    in_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in STOP_SIGNALS if in_main and signal.getsignal(each) == signal.SIG_DFL]

    def handle_with(handler: "signal._HANDLER") -> None:
        for each in taken:
            signal.signal(each, handler)

    def stop(number: int, frame: object) -> None:
        # A terminal that closes sends two.
        handle_with(signal.SIG_IGN)
        raise SystemExit(128 + number)

    try:
        handle_with(stop)
        yield
    finally:
        handle_with(signal.SIG_DFL)


@contextmanager
def beside(target: Path) -> Iterator[Path]:
    """An unused path in the same folder. Whatever is there after the block is removed."""
    token = secrets.token_hex(8)
    note = folders.data() / f"{NOTE}{token}"
    path = target.absolute().with_name(f"{target.name[:MAX_NAME_LENGTH]}.hexsite-{token}.partial")
    with interruptible(), ExitStack() as afterwards:
        # A backup is needed most when the data folder takes nothing more, not even a note.
        with suppress(OSError):
            # A missing folder gets none, which would wait for it as for an unplugged disk.
            path.parent.stat()
            afterwards.callback(_settle, note)
            afterwards.enter_context(_lock(note))
            disk.spare.lend(disk.A_LITTLE)
            with note.open("xb") as file:
                file.write(bytes(path))
                make_durable(file)
            sync_folder(note.parent)
        afterwards.callback(remove, path)
        yield path


@contextmanager
def new_file(
    target: Path, mode: int = 0o600, *, replace: bool = False, modest: bool = False
) -> Iterator[disk.Writer]:
    """It gets its name only once it is whole. Raises FileExistsError if that name is taken."""
    with beside(target) as partial:
        with disk.Writer(partial, mode, modest=modest) as file:
            yield file
            make_durable(file)
        try:
            # Unlike a rename, a link fails if the name is taken. Not every disk has them.
            target.hardlink_to(partial)
        except OSError:
            if os.path.lexists(target) and not replace:
                raise FileExistsError(EEXIST, os.strerror(EEXIST), str(target)) from None
            partial.replace(target)
    # A folder may let us write to it, and not read it.
    with suppress(PermissionError):
        sync_folder(target.parent)


def export(target: Path, content: bytes) -> None:
    """Writes a document whole or not at all, and never over another."""
    with new_file(target, 0o666, modest=True) as file:
        file.write(content)


def remove(path: Path) -> None:
    """A file or a folder, if it is there."""
    with suppress(FileNotFoundError, NotADirectoryError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif os.path.lexists(path):
            path.unlink()


def sweep() -> None:
    """Removes what dead processes left. What can't be reached now waits for a later call."""
    for note in folders.data().glob(f"{NOTE}*[0-9a-f]"):
        _settle(note)
    # From `write_private`, which takes an instant.
    for unfinished in folders.data().glob(".hexsite-*.*"):
        with suppress(OSError):
            if _is_abandoned(unfinished):
                unfinished.unlink()
    # From a kill before the note was written. A new one may be about to be locked.
    for lock in folders.data().glob(f"{NOTE}*.lock"):
        with suppress(OSError):
            if _is_abandoned(lock) and not lock.with_suffix("").exists():
                _settle(lock.with_suffix(""))


def _is_abandoned(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > ABANDONED_SECONDS


def _settle(note: Path) -> None:
    """Does nothing while the lock is held, or the noted disk is unplugged."""
    with suppress(OSError):
        with _lock(note).acquire(blocking=False):
            path = Path(os.fsdecode(note.read_bytes() if note.exists() else b""))
            # A note that was cut short would name one of the folders above.
            if path.name.endswith(f".hexsite-{note.name.removeprefix(NOTE)}.partial"):
                path.parent.stat()
                remove(path)
            note.unlink(missing_ok=True)
        Path(_lock(note).lock_file).unlink()


def _lock(note: Path) -> FileLock:
    return FileLock(note.with_suffix(".lock"))
