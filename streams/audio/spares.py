"""Has a child process ready for the next file, so that no clip waits for Python to start.

On Linux one process loads FFmpeg, and forks a child for each file. Elsewhere forking is missing or
unsafe, so that process is the child itself, and the next one is started ahead.
"""

import atexit
import errno
import os
import socket
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import psutil

from common.children import start_module
from streams.audio import messages

CHILD = "streams.audio.child"
FORKS = sys.platform == "linux"
START_SECONDS = 60


class NoDecoder(OSError):
    """The file is not at fault."""


@dataclass(frozen=True)
class Child:
    process: psutil.Process
    output: IO[bytes]
    input: IO[bytes]
    pipes: ExitStack

    def end(self) -> None:
        with suppress(psutil.Error):
            self.process.kill()
        with suppress(OSError):
            self.pipes.close()


class Spares:
    def __init__(self) -> None:
        self.quitting = self._ahead = False
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._resources = ExitStack()
        atexit.register(self.dismiss)

    @asynccontextmanager
    async def kept_warm(self) -> AsyncIterator[None]:
        """For as long as the server runs. After that, no hang may delay its end for long."""
        self._ahead = True
        # The first file will try again, and report it.
        with suppress(OSError):
            self._waiting()
        try:
            yield
        finally:
            self._ahead, self.quitting = False, True

    def take(self) -> Child:
        """A child that has seen no file, and will see only one."""
        # The one that waited may have been killed, or may hang.
        for _ in range(2):
            waited = self._process
            with suppress(OSError, EOFError, psutil.Error), ExitStack() as pipes:
                waited, output, input = self._connect(pipes)
                child = psutil.Process(_first_word(waited, output))
                return Child(child, output, input, pipes.pop_all())
            with self._lock:
                if self._process is waited:
                    self.dismiss()
        raise NoDecoder(errno.ECHILD, "The audio decoder could not be started")

    def dismiss(self) -> None:
        with self._lock:
            if self._process:
                self._process.kill()
            self._process = None
            self._resources.close()

    def _connect(self, pipes: ExitStack) -> tuple["subprocess.Popen[bytes]", Any, Any]:
        with self._lock:
            process = self._waiting()
            if sys.platform == "linux" and FORKS:
                ours, theirs = socket.socketpair()
                with ours, theirs:
                    socket.send_fds(self._line, [b"."], [theirs.fileno()])
                    output = pipes.enter_context(ours.makefile("rb"))
                    return process, output, pipes.enter_context(ours.makefile("wb"))
            self._process = None
            pipes.push(self._resources.pop_all())
            if self._ahead:
                self._waiting()
            return process, process.stdout, process.stdin

    def _waiting(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._process and self._process.poll() is None:
                return self._process
            self.dismiss()
            environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            if FORKS:
                self._line, theirs = socket.socketpair()
                self._resources.enter_context(self._line)
                with theirs:
                    process = start_module(CHILD, "--fork", env=environment, stdin=theirs)
            else:
                process = start_module(CHILD, env=environment)
            self._process = self._resources.enter_context(process)
            return process


def _first_word(process: "subprocess.Popen[bytes]", output: IO[bytes]) -> int:
    """The child's id. It is another's on Windows too, whose python.exe may only start Python."""
    deadline = threading.Timer(START_SECONDS, process.kill)
    deadline.start()
    try:
        return int(messages.receive(output)[1])
    finally:
        deadline.cancel()


spares = Spares()
