"""Our modules as child processes: how the parent starts one, and how the child listens."""

import os
import subprocess
import sys
import threading
from io import BufferedReader
from pathlib import Path
from typing import Any

from common.stdio import take_stdin


def start_module(module: str, *arguments: str | Path, **options: Any) -> "subprocess.Popen[bytes]":
    """Runs one of our modules as a child, with pipes to it, and out of the reach of Ctrl-C."""
    if sys.platform == "win32":
        # Windows has no sessions.
        options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP, **options}
    return subprocess.Popen(
        [sys.executable, "-m", module, *arguments],
        # Beside our packages, so that no folder of the user's can stand in for them.
        cwd=Path(__file__).parent.parent,
        stdout=subprocess.PIPE,
        start_new_session=True,
        **{"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL, **options},
    )


def exit_with_parent(status: int) -> None:
    """From now on, this process ends as soon as its standard input closes."""

    def wait(pipe: BufferedReader) -> None:
        pipe.read()
        os._exit(status)

    threading.Thread(target=wait, args=[take_stdin()], daemon=True).start()
