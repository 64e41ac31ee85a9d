from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def remove_what_the_network_does_not_serve(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    devices = apps.get_model("devices", "Device").objects.using(editor.connection.alias)
    devices.filter(paired=True).update(mic=False, meetings=False)


class Migration(migrations.Migration):
    dependencies = [
        ("devices", "0006_meetings_permission"),
    ]

    operations = [
        migrations.RunPython(remove_what_the_network_does_not_serve, migrations.RunPython.noop),
    ]
