"""Runs the builder process and follows it."""

import json
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from common import libraries
from common.children import start_module
from streams.engine.models.catalog import LOCKED, Model, ModelError
from streams.engine.models.store import ModelStore


@dataclass(frozen=True)
class Progress:
    stage: Literal["downloading", "verifying", "building", "testing"]
    done_bytes: int = 0
    total_bytes: int = 0

    @property
    def share(self) -> float | None:
        return self.done_bytes / self.total_bytes if self.total_bytes else None


class Preparation:
    """Starts at once. `progress` is always the latest; `done` raises ModelError on failure."""

    def __init__(
        self, model: Model, store: ModelStore, *, offline: bool = False, origin: Path | None = None
    ) -> None:
        self._offline = offline
        self.model = model
        starting = Progress("downloading", 0, model.download_bytes)
        self.progress = starting if model.sources and not origin else Progress("verifying")
        self.done: Future[None] = Future()
        self.done.set_running_or_notify_cancel()
        self._store = store
        self._problem = ""
        builder = "streams.engine.models.builder"
        flags = ["offline"] * offline + ([f"from={origin.absolute()}"] if origin else [])
        self._process = start_module(builder, model.name, store.root, *flags)
        self._follower = threading.Thread(target=self._follow, name="prepare", daemon=True)
        self._follower.start()

    @property
    def label(self) -> str:
        return f"{self.progress.stage.capitalize()} {self.model.title}"

    def go_offline(self) -> None:
        if not self._offline and self.progress.stage == "downloading":
            self._problem = LOCKED
            self._process.kill()

    def cancel(self) -> None:
        self._problem = f"Preparing {self.model.title} was cancelled."
        self._process.kill()
        self._follower.join()

    def _follow(self) -> None:
        with self._process as process:
            assert process.stdout
            for line in process.stdout:
                if not line.startswith(b"{"):
                    continue
                message = json.loads(line)
                if "error" in message:
                    self._problem = message["error"]
                else:
                    self.progress = Progress(**message)
            status = process.wait()
        if status == 0:
            self.done.set_result(None)
        else:
            self._store.sweep(self.model)
            self.done.set_exception(ModelError(self._problem or self._explain_exit(status)))

    def _explain_exit(self, status: int) -> str:
        cause = libraries.explain_crash(status) or "The computer may be out of memory."
        return f"Preparing {self.model.title} stopped early. {cause}"
