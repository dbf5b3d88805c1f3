from typing import Any

import django.db.models.deletion
from django.db import migrations, models

ACTIONS = {
    "import": "curation.uploads.import_files",
    "wordnet": "curation.uploads.import_wordnet",
    "statistics": "curation.corpora.errands.add_statistics",
    "count-model": "curation.corpora.errands.build_count_model",
}


def name_functions(apps: Any, schema_editor: Any) -> None:
    for name, path in ACTIONS.items():
        apps.get_model("curation", "Errand").objects.filter(action=name).update(action=path)
    jobs = apps.get_model("curation", "Job").objects
    jobs.filter(function="curation.corpora.errands.perform").update(function="curation.errands.perform")


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0004_store_repairs"),
    ]

    operations = [
        migrations.AlterField(
            model_name="errand",
            name="action",
            field=models.TextField(help_text="Dotted path of a function that takes the errand and a progress callback"),
        ),
        migrations.RenameModel("UploadPiece", "Piece"),
        migrations.AddField(
            model_name="piece",
            name="is_output",
            field=models.BooleanField(default=False, help_text="Made by the errand, and not uploaded for it"),
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("options", models.JSONField(help_text="The draft's, with its author's corrections")),
                ("seen", models.PositiveIntegerField(help_text="The dataset's head, or 0 for a new dataset")),
                ("findings", models.JSONField(help_text="Once it has been read", null=True)),
                (
                    "draft",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="readings", to="curation.errand"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="curation.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlannedBlock",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("actions", models.TextField(help_text="The first letter of each change's action")),
                ("subjects", models.TextField(help_text="A line for each change, to search in")),
                ("data", models.BinaryField(help_text="JSON, compressed with zlib")),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="blocks", to="curation.reading"
                    ),
                ),
            ],
        ),
        migrations.RunPython(name_functions, migrations.RunPython.noop),
    ]
