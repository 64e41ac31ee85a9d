"""Brings files from the hub, and goes on from the last byte after a drop or in a later run.

`hf_hub_download` deletes its partial file when it fails, so only the hub's HTTP client is used.
"""

import math
from collections.abc import Callable, Iterator
from http import HTTPStatus
from pathlib import Path
from time import monotonic, sleep

from huggingface_hub import constants, get_session, hf_hub_url
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from tenacity import Retrying, retry_if_exception_type

from common.outbound.proxies import correct_socks_scheme
from streams.engine.models.catalog import ModelError
from streams.engine.models.sources import File, Source

# Between tries that bring nothing new.
PAUSES_SECONDS = (1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 30.0, 30.0)
# Someone who has no network at all should hear of it soon.
PAUSES_BEFORE_FIRST_BYTE = 2
REPORT_SECONDS = 0.2


class TransientError(Exception):
    pass


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


class Transfer:
    def __init__(self, source: Source, on_progress: Callable[[], None]) -> None:
        self._source, self._on_progress = source, on_progress
        self._pauses = iter(PAUSES_SECONDS[:PAUSES_BEFORE_FIRST_BYTE])

    def complete(self, file: File, path: Path) -> None:
        """Appends what `path` lacks. On a ModelError, it keeps what has arrived."""
        if constants.is_offline_mode():
            raise self._failure("HF_HUB_OFFLINE is set")
        correct_socks_scheme()
        path.parent.mkdir(parents=True, exist_ok=True)
        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            wait=lambda state: next(self._pauses, math.inf),
            stop=lambda state: state.upcoming_sleep == math.inf,
            sleep=sleep,
            reraise=True,
        )
        try:
            retrying(self._append, file, path)
        except TransientError as error:
            raise self._failure(str(error), resumable=size_of(path) > 0) from error

    def _append(self, file: File, path: Path) -> None:
        if size_of(path) >= file.size:
            return
        reported = monotonic()
        with path.open("ab") as stream:
            for piece in self._pieces(file, stream.tell()):
                stream.write(piece)
                stream.flush()
                self._pauses = iter(PAUSES_SECONDS)
                if monotonic() - reported > REPORT_SECONDS:
                    reported = monotonic()
                    self._on_progress()
        if size_of(path) < file.size:
            raise TransientError("the connection ended early")

    def _pieces(self, file: File, start: int) -> Iterator[bytes]:
        url = hf_hub_url(self._source.repository, file.name, revision=self._source.revision)
        headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
        headers |= {"Range": f"bytes={start}-"} if start else {}
        timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
        try:
            with get_session().stream("GET", url, headers=headers, timeout=timeout) as reply:
                self._check(reply.status_code)
                # A mirror may ignore the range, and send the file from its beginning.
                at = start if reply.status_code == HTTPStatus.PARTIAL_CONTENT else 0
                # A hotel's sign-in page must not become part of the file.
                if int(reply.headers.get("Content-Length", file.size - at)) != file.size - at:
                    raise TransientError(f"something other than {file.name} was sent")
                for piece in reply.iter_bytes():
                    if new := piece[max(start - at, 0) : file.size - at]:
                        yield new
                    if (at := at + len(piece)) >= file.size:
                        return
        except ModelError:
            raise
        # The hub's versions use different HTTP libraries, whose errors have no common base.
        except Exception as error:
            raise TransientError(str(error) or type(error).__name__) from error

    def _check(self, status: int) -> None:
        if status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or status >= 500:
            raise TransientError(f"the hub answered {status}")
        if status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
            raise self._failure(f"the hub answered {status}")

    def _failure(self, reason: str, *, resumable: bool = False) -> ModelError:
        reason = reason.strip().partition("\n")[0].rstrip(".")
        advice = " The next try resumes where this one stopped." * resumable
        return ModelError(f"Could not download {self._source.repository}: {reason}.{advice}")
