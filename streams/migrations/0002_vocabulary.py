from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("streams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("written", models.CharField(max_length=200)),
                ("heard", models.CharField(blank=True, max_length=200)),
                ("key", models.CharField(max_length=400, unique=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
