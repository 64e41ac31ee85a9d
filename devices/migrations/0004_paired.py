from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("devices", "0003_history")]

    operations = [
        migrations.AddField(
            model_name="device",
            name="paired",
            field=models.BooleanField(
                default=False, editable=False, verbose_name="over the network"
            ),
        ),
    ]
