import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common import disk, scratch


@contextmanager
def as_file(name: str) -> Iterator[Path]:
    """A path that the server can open and seek in. Standard input and pipes are copied to one."""
    if name != "-" and Path(name).resolve().is_file():
        yield Path(name).resolve()
        return
    with (
        sys.stdin.buffer if name == "-" else Path(name).open("rb") as pipe,
        scratch.beside(Path(tempfile.gettempdir(), "input")) as copy,
    ):
        with disk.Writer(copy) as file:
            shutil.copyfileobj(pipe, file)
        yield copy
