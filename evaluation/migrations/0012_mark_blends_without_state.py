"""An edition for the blend runs that release 0.1.0 scored without their hidden state."""

from typing import Any

from django.db import migrations, models

WITH_STATE, WITHOUT_STATE = "0.1.0", "0.1.0-no-state"


def unmark(apps: Any, schema_editor: Any) -> None:
    apps.get_model("evaluation", "Run").objects.filter(edition=WITHOUT_STATE).update(edition=WITH_STATE)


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
        migrations.RunPython(migrations.RunPython.noop, unmark),
    ]
