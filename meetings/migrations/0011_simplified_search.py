from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from meetings.search.words import fold
from streams.engine.chinese import HAN


def fold_again(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Only Chinese characters fold otherwise, and each alone, so the index is all that is read."""
    with schema_editor.connection.cursor() as cursor:
        for (row,) in cursor.execute("SELECT rowid FROM meetings_search").fetchall():
            old = cursor.execute(
                "SELECT title, notes, speakers, transcript FROM meetings_search WHERE rowid = %s",
                [row],
            ).fetchone()
            new = tuple(text and HAN.sub(lambda found: fold(found[0]), text) for text in old)
            if new != old:
                cursor.execute(
                    "REPLACE INTO meetings_search (rowid, title, notes, speakers, transcript) "
                    "VALUES (%s, %s, %s, %s, %s)",
                    [row, *new],
                )


class Migration(migrations.Migration):
    dependencies = [("meetings", "0010_jobs")]

    operations = [migrations.RunPython(fold_again, migrations.RunPython.noop)]
