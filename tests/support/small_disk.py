"""A data folder that is a small file system of its own, in a mount namespace."""

import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.hex import eventually
from tests.support.programs import need

MB = 1024**2


class SmallDisk:
    """`hex.query` is of no use meanwhile: SQLite would open the database that the mount hides."""

    def __init__(self, hex, inside, mounted):
        self._hex, self._inside, self._mounted = hex, inside, mounted

    @property
    def free(self):
        return shutil.disk_usage(self._hex.data).free

    def fill(self, leaving=0):
        # The server would give the log's space back a moment later.
        log = self._hex.data / "hexsite.sqlite3-wal"
        eventually(lambda: not (log.exists() and log.stat().st_size))
        with suppress(OSError), (self._hex.data / "filler").open("ab") as filler:
            filler.write(bytes(self.free - leaving))

    def empty(self):
        (self._hex.data / "filler").unlink()

    def make_read_only(self):
        subprocess.check_call([*self._inside, "mount", "-o", "remount,ro,bind", self._mounted])


@contextmanager
def small_disk(hex, megabytes):
    """The folder keeps what it held."""
    script = f'mount -t tmpfs -o size={megabytes}m,mode=700 small "$0" && echo && read line'
    command = [need("unshare"), "--map-root-user", "--mount", "sh", "-c", script, hex.data]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        inside = need("nsenter"), "-U", "--preserve-credentials", "-m", f"-t{holder.pid}"
        mounted, hex.data = hex.data, Path(f"/proc/{holder.pid}/root{hex.data}")
        hex.program = [*inside, *hex.program]
        shutil.copytree(mounted, hex.data, dirs_exist_ok=True)
        try:
            yield SmallDisk(hex, inside, mounted)
        finally:
            hex.stop()
