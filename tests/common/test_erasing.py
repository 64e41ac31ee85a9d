import random
import re
import sqlite3
from contextlib import closing

from common import erasing


def test_the_index_holds_no_replaced_word_and_outlasts_many_merges(tmp_path, monkeypatch):
    monkeypatch.setattr(erasing, "MERGE_PAGES", 2)
    monkeypatch.setattr(erasing.time, "sleep", lambda seconds: None)
    chance, current = random.Random(0), {}

    def connect():
        """A new connection each time, since only that reads the index's structure again."""
        database = sqlite3.connect(tmp_path / "index", isolation_level=None)
        return closing(database.execute("PRAGMA synchronous=OFF").connection)

    with connect() as database:
        database.execute("CREATE VIRTUAL TABLE said USING fts5(text)")
        database.execute("INSERT INTO said VALUES (?)", [" ".join(map(str, range(1500)))])
    for _ in range(1100):
        with connect() as database:
            for row in chance.choices(range(2, 6), k=chance.choice([1, 1, 5])):
                current[row] = f"qq{chance.randrange(10**6):06}"
                word = f"{chance.randrange(10**9)}{current[row]}"
                database.execute("REPLACE INTO said (rowid, text) VALUES (?, ?)", [row, word])
            erasing.merge_indexes(database, tmp_path)
            stored = b"".join(block for (block,) in database.execute("SELECT block FROM said_data"))
        assert {word.decode() for word in re.findall(rb"qq\d{6}", stored)} == {*current.values()}
