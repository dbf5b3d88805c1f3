import unicodedata
from typing import Any

from django.db import migrations


def fill_keys(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("annotations", "Item").objects.values_list("pk", "words")
    keys = [(unicodedata.normalize("NFC", "\t".join(words)).casefold().replace("_", " "), pk) for pk, words in rows]
    with schema_editor.connection.cursor() as cursor:
        cursor.executemany('UPDATE annotations_item SET "key" = %s WHERE id = %s', keys)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0002_reports_and_item_keys")]
    operations = [migrations.RunPython(fill_keys, migrations.RunPython.noop)]
