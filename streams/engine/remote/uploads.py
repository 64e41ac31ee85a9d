"""A remote engine reads several windows at once. This decides whose are sent."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from streams.engine.models.catalog import DEFAULT_UPLOADS, MAX_UPLOADS
from streams.engine.recognizer import Abort
from streams.engine.scheduler import Client, Job, Scheduler


@dataclass(eq=False)
class Upload:
    client: Client
    job: Job
    protected: bool
    """It was overdue, so it makes way only for the owner's dictation."""

    shared: bool = False
    """Another was under way beside it."""


class UploadScheduler(Scheduler):
    """Takes the same turns as the local model's scheduler, but has `limit` places to give."""

    def __init__(self, limit: int = DEFAULT_UPLOADS) -> None:
        self.limit = limit
        self._places = float(limit)
        """Fewer than the limit while the service can't take that many."""
        self._uploads: dict[Abort, Upload] = {}
        super().__init__()

    def set_limit(self, limit: int) -> None:
        """Uploads that are under way go on."""
        with self.lock:
            if limit != self.limit:
                self.limit = self._places = limit
                self.reconsider()

    def succeeded(self) -> None:
        """As in TCP, each full round of successes wins back one place."""
        with self.lock:
            self._places = min(self._places + 1 / self._places, self.limit)

    def overloaded(self, abort: Abort) -> bool:
        """The service failed this job's upload. Returns whether our others may be the cause."""
        with self.lock:
            self._places = max(self._places / 2, 1)
            return self._uploads[abort].shared

    def _jobs(self) -> list[tuple[Client, Job]]:
        return [(upload.client, upload.job) for upload in self._uploads.values()]

    def _work(self) -> None:
        with ThreadPoolExecutor(MAX_UPLOADS, "upload") as threads, self.lock:
            while not self._closed:
                now = time.monotonic()
                self._turns.advance(now)
                while not self._is_full() and (client := self._turns.choose(now)):
                    threads.submit(self._send, self._begin(client))
                self._make_way()
                self.lock.wait(min(self._turns.next_change(now) - now, threading.TIMEOUT_MAX))

    def _is_full(self) -> bool:
        return len(self._uploads) >= int(self._places)

    def _begin(self, client: Client) -> Upload:
        upload = Upload(client, client.next_job(), self._turns.protects(client))
        self._uploads[upload.job.abort] = upload
        self._turns.record(client, upload.job.need)
        for each in self._uploads.values():
            each.shared |= len(self._uploads) > 1
        return upload

    def _send(self, upload: Upload) -> None:
        self._run(upload.client, upload.job)
        with self.lock:
            del self._uploads[upload.job.abort]
            self.reconsider()

    def _make_way(self) -> None:
        turns, uploads = self._turns, self._uploads.values()
        for upload in uploads:
            if turns.must_stop(upload.client, upload.protected):
                upload.job.abort.request()
        if not self._is_full() or any(abort.requested for abort in self._uploads):
            return
        # One place at a time, from the lowest class. Its newest upload has the least to lose.
        if lower := [u for u in uploads if turns.outranked(u.client, u.job.need, u.protected)]:
            max(reversed(lower), key=lambda upload: upload.client.priority).job.abort.request()
