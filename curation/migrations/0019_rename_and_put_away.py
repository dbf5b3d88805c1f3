from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def name_releases(apps: Any, schema_editor: Any) -> None:
    names = apps.get_model("curation", "Dataset").objects.filter(pk=models.OuterRef("dataset")).values("name")
    apps.get_model("curation", "Release").objects.update(name=models.Subquery(names))


class Migration(migrations.Migration):
    dependencies = [("curation", "0018_evidence_and_decisions")]

    operations = [
        migrations.AddField("dataset", "is_put_away", models.BooleanField(default=False)),
        migrations.CreateModel(
            name="FormerName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="former_names", to="curation.dataset"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            "release",
            "name",
            models.CharField(
                default="", help_text="The dataset’s name at the time, which its address keeps", max_length=100
            ),
            preserve_default=False,
        ),
        migrations.RunPython(name_releases, migrations.RunPython.noop),
        migrations.AddConstraint(
            "release", models.UniqueConstraint(fields=("name", "version"), name="one_release_an_address")
        ),
    ]
