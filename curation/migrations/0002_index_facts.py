from typing import Any

from django.db import migrations, models

# For each kind of index: its rows, and how many of those share a value of its first column, its first two, and so on.
SHAPES = {
    "uid": "1000000 100000 1 1 1",
    "added": "1000000 1000 100",
    "retired": "10000 100 10",
    "filters": "1000000 100000 20000 10000 10000 10000 10000",
    "lemma": "1000000 100000 5 5 2 1 1 1 1",
    "word": "1000000 100000 1",
    "unmarked": "10000 1000 1000 1",
}


def describe_indexes(apps: Any, schema_editor: Any) -> None:
    """With no statistics SQLite takes a dataset to have ten rows, and would read all of one to find a lemma."""
    if schema_editor.connection.vendor != "sqlite":
        return
    schema_editor.execute("ANALYZE sqlite_master")  # makes the table of statistics
    for name in ("Tuple", "Relatum", "Pair", "Sense", "Sentence"):
        table = apps.get_model("curation", name)._meta
        schema_editor.execute("DELETE FROM sqlite_stat1 WHERE tbl = %s", [table.db_table])
        for index in table.indexes:
            shape = SHAPES[index.name.partition("_")[2]]
            schema_editor.execute("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", [table.db_table, index.name, shape])
    schema_editor.execute("ANALYZE sqlite_master")  # reads it


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="pair",
            name="pair_uid",
        ),
        migrations.RemoveIndex(
            model_name="relatum",
            name="relatum_uid",
        ),
        migrations.RemoveIndex(
            model_name="sense",
            name="sense_uid",
        ),
        migrations.RemoveIndex(
            model_name="sentence",
            name="sentence_uid",
        ),
        migrations.RemoveIndex(
            model_name="tuple",
            name="tuple_uid",
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["dataset", "uid", "added_in", "retired_in"], name="pair_uid"),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                fields=["dataset", "pos", "antonym", "split", "added_in", "retired_in"], name="pair_filters"
            ),
        ),
        migrations.AddIndex(
            model_name="relatum",
            index=models.Index(fields=["dataset", "uid", "added_in", "retired_in"], name="relatum_uid"),
        ),
        migrations.AddIndex(
            model_name="relatum",
            index=models.Index(fields=["dataset", "word"], name="relatum_word"),
        ),
        migrations.AddIndex(
            model_name="sense",
            index=models.Index(fields=["dataset", "uid", "added_in", "retired_in"], name="sense_uid"),
        ),
        migrations.AddIndex(
            model_name="sense",
            index=models.Index(
                fields=["dataset", "lemma", "pos", "sense", "uid", "added_in", "retired_in"], name="sense_lemma"
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["dataset", "uid", "added_in", "retired_in"], name="sentence_uid"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                fields=["dataset", "lemma", "pos", "sense", "uid", "added_in", "retired_in", "end"],
                name="sentence_lemma",
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("end", 0)), fields=["dataset", "end", "uid"], name="sentence_unmarked"
            ),
        ),
        migrations.AddIndex(
            model_name="tuple",
            index=models.Index(fields=["dataset", "uid", "added_in", "retired_in"], name="tuple_uid"),
        ),
        migrations.AddIndex(
            model_name="tuple",
            index=models.Index(
                fields=["dataset", "relation", "status", "added_in", "retired_in"], name="tuple_filters"
            ),
        ),
        migrations.RunPython(describe_indexes, migrations.RunPython.noop),
    ]
