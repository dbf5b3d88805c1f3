"""The columns for evidence and decisions. `annotations` fills them, since that takes its campaigns."""

from importlib import import_module
from typing import Any

from django.db import migrations, models

describe_indexes = import_module("curation.migrations.0002_index_facts").describe_indexes


def forget_what_holds_rows(apps: Any, schema_editor: Any) -> None:
    """Previews and audits are worked out again when they are opened. An import that waits for a worker reads anew."""
    for name in ("Preview", "Audit"):
        apps.get_model("curation", name).objects.filter(counts__isnull=False).delete()
    datasets, readings = (apps.get_model("curation", name).objects for name in ("Dataset", "Reading"))
    for reading in readings.filter(draft__action="curation.drafts.store_later"):
        errand, dataset = reading.draft, datasets.filter(name=reading.options["name"]).first()
        if errand.options.get("reading") == reading.pk and reading.seen == (dataset.head if dataset else 0):
            errand.action, errand.options = "curation.uploads.import_files", reading.options
            errand.save()
    readings.all().delete()
    if schema_editor.connection.vendor == "postgresql":  # which alters no table while checks on it are put off
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("curation", "0017_identify_proposed_senses")]

    operations = [
        migrations.RunPython(forget_what_holds_rows, describe_indexes),
        *(migrations.RenameField(model, "tallies", "evidence") for model in ("tuple", "relatum", "pair")),
        *(
            migrations.AddField(model, "decided", models.TextField(db_default=""))
            for model in ("tuple", "relatum", "pair", "sentence")
        ),
        migrations.RunPython(describe_indexes, forget_what_holds_rows),
    ]
