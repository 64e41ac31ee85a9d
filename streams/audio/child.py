"""The process that decodes one file and ends. `files.py` is its parent's side."""

import gc
import io
import json
import os
import queue
import signal
import socket
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any, cast

import av
import numpy as np

from common.stdio import take_stdin
from streams.audio import messages, pcm
from streams.audio.messages import BLOCK_BYTES, Kind
from streams.audio.parts import Cursor
from streams.audio.reading import ChannelReader, FileReader

# Enough for every track to be at a place of its own.
KEPT_BLOCKS = 32


class Parent:
    def __init__(self) -> None:
        self._inbox = queue.SimpleQueue[bytes]()
        self._block = lru_cache(KEPT_BLOCKS)(self._fetch)
        threading.Thread(target=self._listen, args=[take_stdin()], daemon=True).start()

    def tell(self, kind: Kind, content: bytes) -> None:
        messages.send(sys.stdout.buffer, kind, content)

    def job(self) -> Any:
        return json.loads(self._inbox.get())

    def read(self, start: int, count: int) -> bytes:
        """A range of the file, which only the parent has open."""
        data = b""
        while len(data) < count:
            number, offset = divmod(start + len(data), BLOCK_BYTES)
            if not (more := self._block(number)[offset : offset + count - len(data)]):
                break
            data += more
        return data

    def _fetch(self, number: int) -> bytes:
        self.tell(Kind.WANTED, b"%d" % number)
        return self._inbox.get()

    def _listen(self, pipe: IO[bytes]) -> None:
        """On a thread, so that this process ends with its parent even while FFmpeg hangs."""
        try:
            while True:
                self._inbox.put(messages.receive(pipe)[1])
        finally:
            os._exit(1)


def decode(parent: Parent) -> None:
    job = parent.job()
    _limit_memory(job["most_bytes"])
    source = cast(IO[bytes], Cursor(job["name"], job["size"], parent.read))
    try:
        reader = (
            FileReader(source, job["track"])
            if job["channel"] is None
            else ChannelReader(source, job["channel"])
        )
        parent.tell(Kind.HEADER, json.dumps([reader.stated_duration_ms, reader.channels]).encode())
        apart = reader.survey(lambda samples: parent.tell(Kind.SURVEYING, b"%d" % samples))
        parent.tell(Kind.SURVEYED, json.dumps(apart).encode())
        for piece in reader.pieces():
            parent.tell(Kind.PIECE, piece.astype(np.float32, copy=False).tobytes())
        parent.tell(Kind.END, json.dumps(reader.warnings).encode())
    except pcm.InvalidAudio as error:
        parent.tell(Kind.REFUSAL, str(error).encode())
    except av.FFmpegError:
        parent.tell(Kind.REFUSAL, b"This file's audio is damaged.")


def _limit_memory(most_bytes: int) -> None:
    """The parent looks only now and then. Other systems don't enforce this limit."""
    if sys.platform == "linux":
        import resource

        # A crash would leave the file's content in a core dump.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # It is refused where a lower limit holds already.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))


if sys.platform == "linux":

    def _fork_for_each_file() -> None:
        """Returns only in a fork, on the socket that was sent. This process sees no file."""
        # What is loaded on first use would be loaded again in each fork.
        list(FileReader(io.BytesIO(pcm.to_wav(np.zeros(100, np.float32)))).pieces())
        gc.freeze()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        with socket.socket(fileno=os.dup(0)) as line, suppress(ConnectionError):
            while received := socket.recv_fds(line, 1, 1)[1]:
                with suppress(ConnectionError), os.fdopen(received[0], "wb") as pipe:
                    if not (pid := os.fork()):
                        os.dup2(pipe.fileno(), 0)
                        os.dup2(pipe.fileno(), 1)
                        return
                    messages.send(pipe, Kind.PID, b"%d" % pid)
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    # A service manager signals every process. An import must then be put off, not called damaged.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "linux" and "--fork" in sys.argv:
        _fork_for_each_file()
    else:
        messages.send(sys.stdout.buffer, Kind.PID, b"%d" % os.getpid())
    decode(Parent())
    os._exit(0)
