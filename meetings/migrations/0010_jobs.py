import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

QUEUE_COLUMNS = {
    "meeting": "worker notes_wanted notes_worker notes_progress notes_problem "
    "speakers_wanted speakers_worker speakers_progress speakers_problem",
    "speaker": "voice_wanted",
    "upload": "decoded_percent problem",
}
RETRANSCRIBING_FAILED = "Transcribing again failed, and the transcript is as it was. "


def make_jobs(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """In the order in which version 0.2 would have done them. None keeps its worker."""
    jobs, uploads, speakers, meetings, retranscriptions = (
        apps.get_model("meetings", name).objects
        for name in ("Job", "Upload", "Speaker", "Meeting", "Retranscription")
    )
    for upload, problem in uploads.filter(meeting=None).values_list("id", "problem"):
        state = "failed" if problem else "waiting"
        jobs.create(kind="import", upload_id=upload, state=state, problem=problem)
    unfinished = meetings.filter(status__in=["starting", "recording", "transcribing"])
    for meeting in unfinished.order_by("ended_ms").values_list("id", flat=True):
        jobs.create(kind="finish", meeting_id=meeting)
    for speaker, meeting in speakers.filter(voice_wanted=True).values_list("id", "meeting"):
        jobs.create(kind="voice", meeting_id=meeting, speaker_id=speaker)
    for old in retranscriptions.all():
        jobs.create(
            kind="retranscribe",
            meeting_id=old.meeting_id,
            arguments={key: vars(old)[key] for key in ("model", "language", "droppable_edits")},
            state="waiting" if old.state == "wanted" else old.state,
            problem=RETRANSCRIBING_FAILED + old.problem if old.state == "failed" else "",
            result=old.lines,
        )
    # Finishing a meeting finds its speakers anyway.
    for kind, listed in ("speakers", meetings.filter(status="complete")), ("notes", meetings):
        columns = listed.order_by("timestamp_ms").values_list(
            "id", f"{kind}_wanted", f"{kind}_problem", "speaker_count", "shared_microphone"
        )
        for meeting, wanted, problem, count, shared in columns:
            if wanted:
                wishes = {"count": count, "shared_microphone": shared} if kind == "speakers" else {}
                jobs.create(kind=kind, meeting_id=meeting, arguments=wishes)
            elif problem:
                jobs.create(kind=kind, meeting_id=meeting, state="failed", problem=problem)


class Migration(migrations.Migration):
    dependencies = [("meetings", "0009_twin_voices")]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import", "Import"),
                            ("finish", "Finish"),
                            ("speakers", "Speakers"),
                            ("voice", "Voice"),
                            ("retranscribe", "Retranscribe"),
                            ("notes", "Notes"),
                        ],
                        max_length=20,
                    ),
                ),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("held", "Held"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("worker", models.CharField(blank=True, max_length=40)),
                ("stage", models.TextField(blank=True)),
                ("percent", models.PositiveSmallIntegerField(null=True)),
                ("problem", models.TextField(blank=True)),
                ("result", models.JSONField(default=list)),
                (
                    "meeting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="meetings.meeting",
                    ),
                ),
                (
                    "speaker",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="meetings.speaker",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="meetings.upload",
                    ),
                ),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.RunPython(make_jobs),
        *(
            migrations.RemoveField(model, column)
            for model, columns in QUEUE_COLUMNS.items()
            for column in columns.split()
        ),
        migrations.DeleteModel("Retranscription"),
    ]
