import glob
import os
import tempfile
from pathlib import Path
from typing import IO

from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_fixed

REPLACE_TRIES = 40 if os.name == "nt" else 1


def write_private(path: Path, content: bytes) -> None:
    """Replaces a file in one step, with mode 0600. A symlink there is replaced, not followed."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            make_durable(file)
        _replace(Path(temporary), path)
    except BaseException:
        Path(temporary).unlink(missing_ok=True)
        raise


def drop_unfinished(path: Path) -> None:
    """Removes what a killed `write_private` left. Nobody may be writing that file meanwhile."""
    for unfinished in path.parent.glob(f".{glob.escape(path.name)}.*"):
        unfinished.unlink(missing_ok=True)


@retry(
    retry=retry_if_exception_type(PermissionError),
    stop=stop_after_attempt(REPLACE_TRIES),
    wait=wait_fixed(0.05),
    reraise=True,
)
def _replace(new: Path, path: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either file open, which is brief."""
    new.replace(path)


def sync_folder(folder: Path) -> None:
    """Makes the names in it outlast a power cut. Windows can't open a folder, and needn't."""
    if os.name != "nt":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def make_durable(file: IO[bytes]) -> None:
    """Makes what was written to it outlast a power cut."""
    file.flush()
    os.fsync(file.fileno())
