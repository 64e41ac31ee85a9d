from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def unite_twins(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Version 0.2 stored a second voice when a name was corrected, so the later name is right."""
    from meetings.corrections import twins  # Late, since every command loads the migrations.

    voices = apps.get_model("meetings", "Voice").objects
    for later in list(voices.order_by("id")):
        earlier = voices.filter(id__lt=later.id)
        if voice := next((each for each in earlier if twins.are_one_person(each, later)), None):
            voice.name = later.name
            twins.unite(voice, later)


class Migration(migrations.Migration):
    dependencies = [("meetings", "0008_notes_versions")]

    operations = [migrations.RunPython(unite_twins, migrations.RunPython.noop)]
