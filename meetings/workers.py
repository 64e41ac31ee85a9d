"""Names the process that works on a meeting, so that anyone can see when it has died."""

import os

import psutil


def identity(pid: int | None = None) -> str:
    """Process ids are reused, so the start is part of it. Counted from boot, no clock moves it."""
    process = psutil.Process(pid or os.getpid())
    return f"{process.pid}+{process.create_time() - psutil.boot_time():.2f}"


def is_alive(worker: str) -> bool:
    try:
        pid, started = map(float, worker.split("+"))
        gone = psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        return not gone and abs(float(identity(int(pid)).split("+")[1]) - started) < 2
    except (ValueError, psutil.Error):
        return False
