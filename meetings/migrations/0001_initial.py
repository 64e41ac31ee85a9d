import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Meeting",
            fields=[
                ("id", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("timestamp_ms", models.BigIntegerField(unique=True)),
                ("ended_ms", models.BigIntegerField(db_index=True)),
                ("given_title", models.CharField(blank=True, max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("starting", "Starting"),
                            ("recording", "Recording"),
                            ("transcribing", "Transcribing"),
                            ("complete", "Complete"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        max_length=20,
                    ),
                ),
                ("worker", models.CharField(blank=True, max_length=40)),
                ("warnings", models.JSONField(default=list)),
                ("announced", models.BooleanField(default=False)),
                ("notes_title", models.CharField(blank=True, max_length=200)),
                ("notes_summary", models.TextField(blank=True)),
                ("notes_at_ms", models.BigIntegerField(null=True)),
                ("notes_problem", models.TextField(blank=True)),
                ("notes_wanted", models.BooleanField(default=False)),
                ("notes_unannounced", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["-timestamp_ms"],
            },
        ),
        migrations.CreateModel(
            name="News",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("kind", models.CharField(max_length=30)),
                ("meeting_id", models.CharField(max_length=40)),
            ],
            options={
                "verbose_name_plural": "news",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=20)),
                ("start_ms", models.BigIntegerField()),
                ("end_ms", models.BigIntegerField()),
                ("text", models.TextField()),
                ("words", models.JSONField(default=list)),
                (
                    "meeting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="meetings.meeting",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["start_ms", "id"],
            },
        ),
        migrations.RunSQL(
            "CREATE VIRTUAL TABLE meetings_search USING fts5"
            "(title, notes, transcript, tokenize='porter unicode61 remove_diacritics 2')",
            "DROP TABLE meetings_search",
        ),
    ]
