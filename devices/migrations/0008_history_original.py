from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("devices", "0007_paired_permissions"),
    ]

    operations = [
        migrations.AddField(
            model_name="historyentry",
            name="original",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
    ]
