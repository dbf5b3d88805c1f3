"""Stored figures learn each series' method, which gives its colour, and a stored grid explains its asterisks."""

from typing import Any

from django.db import migrations

FOOTNOTE = "* Without the pairs flagged as antonyms."
NOTE = "A * marks a benchmark without the pairs flagged as antonyms."


def analyses(apps: Any) -> Any:
    stored = apps.get_model("evaluation", "Analysis").objects.filter(result__isnull=False)
    return (stored.get(pk=pk) for pk in list(stored.values_list("pk", flat=True)))


def forwards(apps: Any, schema_editor: Any) -> None:
    for analysis in analyses(apps):
        charts, tables = analysis.result["charts"], analysis.result["tables"]
        if analysis.kind == "layers":
            for chart in charts:
                for series in chart["data"].get("series", ()):
                    series["method"] = series["name"]
        elif analysis.kind == "polysemy":
            settings = tables[-1]
            for series, row in zip(charts[0]["data"]["series"], settings["rows"], strict=True):
                series["method"] = row[settings["columns"].index("Method")]
        is_starred = analysis.kind == "grid" and "Average*" in tables[0]["columns"]
        if is_starred:
            analysis.result["notes"].append(NOTE)
        for part in (*charts, *tables):
            part["footnote"] = FOOTNOTE if is_starred and part["name"] != "settings" else ""
        analysis.save(update_fields=["result"])


def backwards(apps: Any, schema_editor: Any) -> None:
    for analysis in analyses(apps):
        analysis.result["notes"] = [note for note in analysis.result["notes"] if note != NOTE]
        for part in (*analysis.result["charts"], *analysis.result["tables"]):
            part.pop("footnote", None)
            for series in part.get("data", {}).get("series", ()):
                series.pop("method", None)
        analysis.save(update_fields=["result"])


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0008_hash_models_by_bytes")]

    operations = [migrations.RunPython(forwards, backwards)]
