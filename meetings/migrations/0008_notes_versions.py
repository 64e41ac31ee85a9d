from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from meetings.models import Entry, Meeting, Speaker, clean_text
from meetings.search.words import fold


def adopt_notes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Gives stored notes the names that their speakers have by now."""
    from meetings.chat import note_basis  # Late, since every command loads the migrations.

    meetings = apps.get_model("meetings", "Meeting").objects
    again = apps.get_model("meetings", "Retranscription").objects.filter(state="done")
    # Only these, so that damage to another column can't stop the upgrade.
    fields = "timestamp_ms", "shared_microphone", "given_title", "own_notes"
    for meeting_id in list(meetings.exclude(notes_summary="").values_list("id", flat=True)):
        meeting = meetings.only(*fields, "notes_title", "notes_summary").get(id=meeting_id)
        entries, speakers = _transcript(meeting)
        title, summary = meeting.notes_title, clean_text(meeting.notes_summary)
        labels = list(meeting.bookmarks.order_by("at_ms", "id").values_list("label", flat=True))
        corrected = again.filter(meeting=meeting).exists()
        has_own_notes = bool(meeting.own_notes or labels)
        version = meeting.notes_versions.create(
            **note_basis.assumed_version(title, summary, entries, corrected, has_own_notes)
        )
        shown = note_basis.shown(version, entries, speakers)
        if [*shown.values()] == [title, summary, False]:
            continue
        meetings.filter(id=meeting_id).update(**shown, files_stale=True)
        new_title = meeting.given_title or shown["notes_title"]
        notes = "\n".join(
            [shown["notes_title"], shown["notes_summary"], meeting.own_notes, *labels]
        )
        schema_editor.execute(
            "UPDATE meetings_search SET title = %s, notes = %s WHERE rowid = %s",
            [fold(new_title), "\n".join(map(fold, notes.split("\n"))), meeting.timestamp_ms],
        )


def _transcript(stored: Any) -> tuple[list[Entry], list[Speaker]]:
    """As unsaved objects of the real classes, which know a line's label."""
    meeting = Meeting(
        id=stored.id, timestamp_ms=stored.timestamp_ms, shared_microphone=stored.shared_microphone
    )
    people = stored.speakers.values("id", "number", "name", "named_by")
    speakers = {row["id"]: Speaker(**row) for row in people}
    columns = "said_by", "source", "start_ms", "end_ms", "text", "original_text"
    rows = stored.entries.order_by("start_ms", "id").values(*columns)
    entries = [Entry(meeting=meeting, said_by=speakers.get(r.pop("said_by")), **r) for r in rows]
    return entries, list(speakers.values())


class Migration(migrations.Migration):
    dependencies = [("meetings", "0007_retranscription_done")]

    operations = [
        migrations.AddField(
            model_name="meeting",
            name="notes_outdated",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="meeting",
            name="use_own_notes",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.CreateModel(
            name="NotesVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("current", models.BooleanField(default=True)),
                ("title", models.TextField(blank=True)),
                ("summary", models.TextField()),
                ("roles", models.JSONField(default=dict)),
                ("transcript_digest", models.CharField(blank=True, max_length=64)),
                ("used_own_notes", models.BooleanField(default=False)),
                (
                    "meeting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes_versions",
                        to="meetings.meeting",
                    ),
                ),
            ],
        ),
        migrations.RunPython(adopt_notes, migrations.RunPython.noop),
    ]
