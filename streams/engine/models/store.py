"""The folder of prepared models."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from streams.engine.models.catalog import REMOTE, Model, ModelError

RECEIPT = "hexsite-model.json"
# Raise it when a built model's files change in a way that older ones can't serve.
BUILD_FORMAT = 1


class ModelStore:
    """A model is installed when it has a receipt, which lists its files and their sizes."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def folder(self, model: Model) -> Path:
        return self.root / model.name if model.sources else Path(model.name)

    def scratch(self, model: Model) -> Path:
        return self.root / f".{model.id}.partial"

    def downloads(self, model: Model) -> Path:
        """The source files, whole or in part. They stay until the model is installed or removed."""
        return self.scratch(model) / "source"

    def downloaded_bytes(self, model: Model) -> int:
        total = 0
        # A preparation in another process may be deleting them.
        with suppress(FileNotFoundError):
            for path in self.downloads(model).rglob("*"):
                total += path.stat().st_size if path.is_file() else 0
        return total

    def lock_path(self, model: Model) -> Path:
        return self.root / f".{model.id}.lock"

    def installed(self, model: Model) -> bool:
        if model == REMOTE:
            return True
        try:
            receipt = json.loads(self._receipt(model).read_bytes())
            sizes = {name: (self.folder(model) / name).stat().st_size for name in receipt["files"]}
        except (OSError, ValueError, KeyError, TypeError):
            return False
        return bool(sizes == receipt["files"] and receipt.get("format") == BUILD_FORMAT)

    def mark_installed(self, model: Model) -> None:
        """For the owner's own folder, which is never written to."""
        self._receipt(model).write_text(_describe(self.folder(model)))

    def install(self, model: Model, built: Path) -> None:
        (built / RECEIPT).write_text(_describe(built))
        for path in built.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        self._delete(model)
        built.rename(self.folder(model))

    def remove(self, model: Model) -> None:
        if model == REMOTE:
            raise ModelError("A remote engine has no files here to remove.")
        if not self.root.is_dir():
            return
        try:
            with FileLock(self.lock_path(model), blocking=False):
                shutil.rmtree(self.scratch(model), ignore_errors=True)
                self._delete(model)
        except Timeout:
            raise ModelError(f"{model.title} is being prepared right now.") from None

    def sweep(self, model: Model) -> None:
        """Deletes what an interrupted preparation left, except its download."""
        if self.scratch(model).exists():
            # Another preparation may have begun.
            with suppress(Timeout), FileLock(self.lock_path(model), blocking=False):
                shutil.rmtree(self.scratch(model) / "built", ignore_errors=True)
                if self.installed(model) or not self.downloaded_bytes(model):
                    shutil.rmtree(self.scratch(model), ignore_errors=True)

    def _delete(self, model: Model) -> None:
        folder = self.folder(model)
        if not model.sources:
            self._receipt(model).unlink(missing_ok=True)
        elif folder.is_symlink():
            folder.unlink()
        elif self._receipt(model).exists():
            shutil.rmtree(folder)
        elif folder.exists() and any(folder.iterdir()):
            raise ModelError(f"{folder} was not made by Hexsite. Move it away and try again.")

    def _receipt(self, model: Model) -> Path:
        return self.folder(model) / RECEIPT if model.sources else self.root / f"{model.id}.json"


def _describe(folder: Path) -> str:
    sizes = {path.name: path.stat().st_size for path in folder.iterdir() if path.is_file()}
    return json.dumps({"format": BUILD_FORMAT, "files": sizes}, indent=1)
