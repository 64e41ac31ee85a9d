from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_the_uses_of_a_chat_service(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Until each use had a switch, an address alone turned on notes and the owner's styles."""
    settings = apps.get_model("streams", "StoredSetting").objects.using(editor.connection.alias)
    stored = dict(settings.values_list("key", "value"))
    if stored.get("notes.url"):
        settings.get_or_create(key="notes.automatic", defaults={"value": True})
        if stored.get("styles.own"):
            settings.get_or_create(key="styles.use_chat", defaults={"value": True})


class Migration(migrations.Migration):
    dependencies = [
        ("streams", "0003_snippets"),
    ]

    operations = [
        migrations.RunPython(keep_the_uses_of_a_chat_service, migrations.RunPython.noop),
    ]
