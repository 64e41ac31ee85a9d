"""Who gets the last of the data folder's disk: deleting, then a recording, then all other work."""

import io
import math
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from errno import ENOSPC
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from common import folders

MB = 1024**2
# A recording stops here, so that its transcript can still be stored.
RECORDING_FLOOR = 32 * MB
# Above the floor, this lasts a recording of two tracks for over two hours.
RECORDING_RESERVE = 512 * MB
# Lets a recording start, and the database grow.
IDLE_RESERVE = 64 * MB
WATCH_SECONDS = 0.05
SPARE = "hexsite-spare"
BLOCK = 4096
# Enough to open the database, or to make a few small files.
A_LITTLE = 16 * BLOCK


class NoRoom(OSError):
    def __init__(self, reason: str) -> None:
        super().__init__(ENOSPC, reason)

    def __str__(self) -> str:
        return f"{self.strerror}."


def recording_lock() -> FileLock:
    """Whoever holds it has the larger reserve kept for them, by every process."""
    return FileLock(folders.data() / "hexsite-recording.lock", thread_local=False)


def is_recording() -> bool:
    # In turn, or a lock that another process is only trying would look like a recording's.
    with FileLock(folders.data() / "hexsite-recording-turn.lock"):
        try:
            with recording_lock().acquire(blocking=False):
                return False
        except Timeout:
            return True


def free_bytes(folder: Path) -> float:
    _, free = _space(folder)
    return free


def _space(folder: Path) -> tuple[int, float]:
    """Total and free bytes. Where no size is reported, as on ramfs, the free ones are endless."""
    total, _, free = shutil.disk_usage(folder)
    return total, free if total or free else math.inf


def require_room(folder: Path, size: int = 0, *, modest: bool = False) -> None:
    """Raises NoRoom unless that many bytes can be written there and leave the reserve.

    Work is `modest` if it writes little, or frees more than it takes. It may go further.
    """
    total, free = _space(folder)
    # A small disk must still be of use.
    ahead = min(RECORDING_FLOOR, total // 8) if modest else min(RECORDING_RESERVE, total // 4)
    live, idle = RECORDING_FLOOR + ahead, 0 if modest else min(IDLE_RESERVE, total // 2)
    left = free - size
    if left < max(live, idle) and _shares_data_disk(folder):
        if left < live and is_recording():
            raise NoRoom("The disk's last free space is kept for the meeting being recorded")
        if 0 <= left < idle:
            raise NoRoom(f"The disk is nearly full, and its last {idle // MB} MB are kept free")
    if left < 0:
        raise NoRoom("The disk has too little free space")


def _shares_data_disk(folder: Path) -> bool:
    """The volumes of one btrfs or APFS pool are different devices with the same free space."""
    return any(
        folder.stat().st_dev == ours.stat().st_dev
        or shutil.disk_usage(folder) == shutil.disk_usage(ours)
        for ours in (folders.data(), folders.data() / "meetings")
        if ours.is_dir()
    )


class Writer(io.BufferedWriter):
    """A new file, for content of any length. A write that would take the reserve is refused."""

    def __init__(self, path: Path, mode: int = 0o600, *, modest: bool = False) -> None:
        super().__init__(io.FileIO(path, "x", opener=partial(os.open, mode=mode)))
        self._folder, self._modest = path.parent, modest

    def write(self, content: Any) -> int:
        if spare.lent and _shares_data_disk(self._folder):
            raise NoRoom("The disk is full")
        require_room(self._folder, memoryview(content).nbytes, modest=self._modest)
        return super().write(content)


@contextmanager
def watching(folder: Path, give_up: Callable[[NoRoom], object]) -> Iterator[None]:
    """For a library that writes there by itself. `give_up` is called on another thread."""
    done = threading.Event()

    def watch() -> None:
        try:
            while not done.wait(WATCH_SECONDS):
                require_room(folder)
        except NoRoom as error:
            give_up(error)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


class Spare:
    """A file that only holds space, since SQLite needs some even to read or to delete."""

    def __init__(self) -> None:
        self.lent = False

    def lend(self, size: int | None = None) -> None:
        """Gives up this much of its space, or all, if the disk has less free."""
        path = folders.data() / SPARE
        with suppress(OSError):
            if free_bytes(path.parent) < (size := size or self._size()):
                os.truncate(path, max(path.stat().st_size - size, 0))
                self.lent = True

    def refill(self) -> None:
        """On a full disk only by the process that lent it, since another may be using it."""
        path, lent, self.lent = folders.data() / SPARE, self.lent, False
        with suppress(OSError):
            lacking = self._size() - (path.stat().st_size if path.exists() else 0)
            if lacking > 0 and (lent or free_bytes(path.parent) > 2 * self._size()):
                path.touch(0o600)
                # By the block, since ext4 refuses the whole of a write that does not quite fit.
                with path.open("ab", buffering=0) as file:
                    for _ in range(0, lacking, BLOCK):
                        # Zeros take no space on a disk that compresses.
                        file.write(os.urandom(BLOCK))

    @staticmethod
    def _size() -> int:
        """A deletion writes each page once at most, and no meeting has 16 MB of them."""
        return min(folders.database_file().stat().st_size, 16 * MB) + MB // 2


spare = Spare()
