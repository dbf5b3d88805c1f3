from typing import Any

import django.core.validators
from django.db import migrations, models


def to_revisions(apps: Any, schema_editor: Any) -> None:
    for dataset in apps.get_model("curation", "Dataset").objects.all():
        dataset.revisions.update(language=dataset.language, credit=dataset.credit)
    for reading in apps.get_model("curation", "Reading").objects.filter(findings__has_key="dataset"):
        described = reading.findings.pop("dataset")
        reading.findings["description"] = {"language": described["language"], "credit": described["credit"]}
        reading.save()


def to_datasets(apps: Any, schema_editor: Any) -> None:
    for head in apps.get_model("curation", "Revision").objects.filter(number=models.F("dataset__head")):
        head.dataset.language, head.dataset.credit = head.language, head.credit
        head.dataset.save()
    for reading in apps.get_model("curation", "Reading").objects.filter(findings__has_key="description"):
        result = reading.findings["result"]
        result.pop("described", None)
        reading.findings["dataset"] = {"kind": result["kind"], **reading.findings.pop("description")}
        reading.save()


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0008_make_retired_index_usable"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="credit",
            field=models.TextField(blank=True, max_length=2000),
        ),
        migrations.AddField(
            model_name="revision",
            name="described",
            field=models.JSONField(
                default=dict, help_text="The old and the new language or credit, where it changed them"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="language",
            field=models.CharField(
                default="en",
                max_length=20,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A[A-Za-z]{2,3}(-[A-Za-z0-9]+)*\\Z", "Give a language code, such as en or zh-TW."
                    )
                ],
            ),
        ),
        migrations.RunPython(to_revisions, to_datasets),
    ]
