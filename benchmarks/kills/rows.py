"""A database at one moment, read without any of the product's code."""

import sqlite3
from contextlib import closing

TABLES = "meeting", "entry", "speaker", "bookmark", "upload", "job", "news"


def connect(data):
    """Read-only, so that the log of a killed server is left for the next one to recover."""
    uri = f"{(data / 'hexsite.sqlite3').as_uri()}?mode=ro"
    database = sqlite3.connect(uri, 20, uri=True)
    database.row_factory = sqlite3.Row
    return closing(database)


class Rows:
    def __init__(self, data):
        with connect(data) as database:
            database.execute("BEGIN")
            self._tables = {
                table: [*map(dict, database.execute(f"SELECT * FROM meetings_{table} ORDER BY id"))]
                for table in TABLES
            }
            indexed = database.execute("SELECT rowid, transcript FROM meetings_search")
            self.indexed = dict(map(tuple, indexed))

    def all(self, table, **values):
        return [row for row in self._tables[table] if values.items() <= row.items()]

    def one(self, table, **values):
        return next(iter(self.all(table, **values)), {})

    def lines(self, meeting):
        return sorted(self.all("entry", meeting_id=meeting["id"]), key=lambda e: e["start_ms"])

    def pending(self, **values):
        return [job for job in self.all("job", **values) if job["state"] in ("waiting", "running")]

    def unfinished(self):
        """The jobs and meetings on which the server still has work to do."""
        return [
            *(f"{job['kind']} job {job['id']}" for job in self.pending()),
            *(
                meeting["id"]
                for meeting in self.all("meeting")
                if meeting["status"] != "failed"
                and (
                    not meeting["announced"]
                    or meeting["notes_unannounced"]
                    or meeting["files_stale"]
                )
            ),
        ]
