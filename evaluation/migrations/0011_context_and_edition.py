from typing import Any

from django.db import migrations, models
from django.db.models import Q


def note_what_was_used(apps: Any, schema_editor: Any) -> None:
    """Runs so far read words and sentences bare, with the first WordNet definitions and shipped weights."""
    finished = apps.get_model("evaluation", "Run").objects.exclude(spearman=None)
    finished.exclude(model="").exclude(method__in=["pair-context", "blend"]).update(context="X")
    read_wordnet = Q(senses=None, provenance__has_key="senses")
    finished.filter(read_wordnet | Q(weights__in=["simverb", "simverb-small"])).update(edition="0.1.0")


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0010_credit_people_by_reference"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="context",
            field=models.CharField(
                blank=True,
                help_text="The text around each word or sentence that the model read, with X for it",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="edition",
            field=models.CharField(
                blank=True,
                choices=[("0.1.0", "0.1.0")],
                help_text="The version whose shipped weights and WordNet definitions it uses. Empty for this one’s",
                max_length=10,
            ),
        ),
        migrations.RunPython(note_what_was_used, migrations.RunPython.noop),
    ]
