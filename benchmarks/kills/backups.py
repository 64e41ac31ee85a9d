"""`hex backup`, which is killed with the server, and the proof that what it leaves restores."""

import shutil
import signal
import subprocess

from benchmarks.kills import checks
from benchmarks.kills.ledger import Fault
from benchmarks.kills.rows import Rows
from tests.support.hex import Hex, eventually


class Backup:
    """Returns once the command has begun to write."""

    def __init__(self, server, ledger):
        self._server, self._promised = server, dict(ledger.uploads)
        self._file = server.folder / "backups" / "backup.zip"
        self._file.parent.mkdir(exist_ok=True)
        earlier = self._partial_files()
        with server.log.open("ab") as log:
            self.process = server.spawn("backup", self._file, stdout=subprocess.DEVNULL, stderr=log)
        eventually(lambda: self._partial_files() - earlier or self.process.poll() is not None)

    @property
    def was_killed(self):
        return self.process.wait() == -signal.SIGKILL

    def check(self, ledger):
        if self.was_killed:
            # The next command clears up.
            self._server("settings", "get", "language")
        if self._partial_files():
            yield Fault.LEFTOVER, f"beside the backup: {self._partial_files()}"
        if not self.was_killed and (self.process.returncode or not self._file.exists()):
            yield Fault.ERROR, f"a backup failed: {self._server.log.read_text()[-300:]}"
        if self._file.exists():
            ledger.accepted["Backups, each restored"] += 1
            yield from ((Fault.BACKUP, what) for _, what in self._restore())
            self._file.unlink()

    def _restore(self):
        elsewhere = Hex(self._server.folder / "restored")
        elsewhere.shortcuts = self._server.shortcuts
        elsewhere.data.mkdir()
        if (done := elsewhere.run("restore", self._file)).returncode:
            yield Fault.BACKUP, done.stderr
        else:
            rows = Rows(elsewhere.data)
            yield from checks.soundness(elsewhere.data)
            yield from checks.uploads(elsewhere.data, rows, self._promised)
            for meeting in rows.all("meeting", status="complete", files_stale=0):
                folder = elsewhere.data / "meetings" / meeting["id"]
                yield from checks.files(folder, rows, meeting)
        shutil.rmtree(elsewhere.folder)

    def _partial_files(self):
        return set(self._file.parent.iterdir()) - {self._file}
