from typing import Any

from django.db import migrations, models


def forget_findings(apps: Any, schema_editor: Any) -> None:
    """They lack their repairs. A revision is audited again when its page is next opened."""
    apps.get_model("curation", "Audit").objects.filter(counts__isnull=False).delete()


class Migration(migrations.Migration):
    dependencies = [("curation", "0003_store_previews")]

    operations = [
        migrations.AddField(
            model_name="finding",
            name="repair",
            field=models.JSONField(default=list, help_text="The fix, as the fields of an `audit.draft.Repair`"),
        ),
        migrations.RunPython(forget_findings, migrations.RunPython.noop),
    ]
