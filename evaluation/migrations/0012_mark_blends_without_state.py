"""Blend runs that release 0.1.0 scored without their hidden state still hold their model's former digest.

They now get the true one, and an edition that keeps them apart from sound runs and lets them be repeated.
"""

from typing import Any

from django.db import migrations, models

WITH_STATE, WITHOUT_STATE = "0.1.0", "0.1.0-no-state"


def mark(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("evaluation", "Run").objects.filter(weights__in=["simverb", "simverb-small"])
    for former, digest in apps.get_model("evaluation", "FormerDigest").objects.values_list("former", "digest"):
        runs.filter(digest=former).update(digest=digest, edition=WITHOUT_STATE)


def unmark(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("evaluation", "Run").objects.filter(edition=WITHOUT_STATE)
    for former, digest in apps.get_model("evaluation", "FormerDigest").objects.values_list("former", "digest"):
        runs.filter(digest=digest).update(digest=former)
    runs.update(edition=WITH_STATE)


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0011_context_and_edition")]

    operations = [
        migrations.AlterField(
            model_name="run",
            name="edition",
            field=models.CharField(
                blank=True,
                choices=[(WITH_STATE, WITH_STATE), (WITHOUT_STATE, WITHOUT_STATE)],
                help_text="The version whose shipped weights and WordNet definitions it uses. Empty for this one’s",
                max_length=20,
            ),
        ),
        migrations.RunPython(mark, unmark),
    ]
