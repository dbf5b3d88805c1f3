from importlib import import_module

from django.db import migrations, models

describe_indexes = import_module("curation.migrations.0002_index_facts").describe_indexes


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0007_cover_diffs"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="pair",
            name="pair_retired",
        ),
        migrations.RemoveIndex(
            model_name="relatum",
            name="relatum_retired",
        ),
        migrations.RemoveIndex(
            model_name="sense",
            name="sense_retired",
        ),
        migrations.RemoveIndex(
            model_name="sentence",
            name="sentence_retired",
        ),
        migrations.RemoveIndex(
            model_name="tuple",
            name="tuple_retired",
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("retired_in__isnull", False)),
                fields=["retired_in", "dataset", "uid", "added_in"],
                name="pair_retired",
            ),
        ),
        migrations.AddIndex(
            model_name="relatum",
            index=models.Index(
                condition=models.Q(("retired_in__isnull", False)),
                fields=["retired_in", "dataset", "uid", "added_in"],
                name="relatum_retired",
            ),
        ),
        migrations.AddIndex(
            model_name="sense",
            index=models.Index(
                condition=models.Q(("retired_in__isnull", False)),
                fields=["retired_in", "dataset", "uid", "added_in"],
                name="sense_retired",
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("retired_in__isnull", False)),
                fields=["retired_in", "dataset", "uid", "added_in"],
                name="sentence_retired",
            ),
        ),
        migrations.AddIndex(
            model_name="tuple",
            index=models.Index(
                condition=models.Q(("retired_in__isnull", False)),
                fields=["retired_in", "dataset", "uid", "added_in"],
                name="tuple_retired",
            ),
        ),
        migrations.RunPython(describe_indexes, migrations.RunPython.noop),
    ]
