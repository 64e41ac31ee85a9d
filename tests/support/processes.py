import psutil


def has_ended(process):
    """An orphan stays a zombie where nothing adopts it."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
