from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from streams.engine import languages


def unpin_the_first_language(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """The first start of 0.2 set `language` to the system's, where Parakeet lacks that one."""
    settings = apps.get_model("streams", "StoredSetting").objects.using(editor.connection.alias)
    pinned = dict(settings.values_list("key", "value")).get("language")
    if pinned not in (None, *languages.PARAKEET) and pinned == languages.of_user():
        settings.update_or_create(key="language", defaults={"value": languages.AUTO})
        settings.get_or_create(key="languages", defaults={"value": f"{pinned},en"})


class Migration(migrations.Migration):
    dependencies = [
        ("streams", "0004_chat_switches"),
    ]

    operations = [
        migrations.RunPython(unpin_the_first_language, migrations.RunPython.noop),
    ]
