from typing import Any

from django.db import migrations

FIELDS = ("uid", "word1", "word2", "gold", "score", "antonym", "split", "role")
ROLES = {"scores": "", "left_out": "dropped", "fitted": "fitted"}


def to_columns(apps: Any, schema_editor: Any) -> None:
    PairScores = apps.get_model("evaluation", "PairScores")
    for run in apps.get_model("evaluation", "Run").objects.exclude(spearman=None).iterator(10):
        rows = sorted([*row, role] for field, role in ROLES.items() for row in getattr(run, field))
        PairScores.objects.create(run=run, columns={name: [row[i] for row in rows] for i, name in enumerate(FIELDS)})
    turn_points(apps, lambda points: [[point[axis] for point in points] for axis in (0, 1)])


def to_rows(apps: Any, schema_editor: Any) -> None:
    for stored in apps.get_model("evaluation", "PairScores").objects.iterator(10):
        rows = list(zip(*map(stored.columns.get, FIELDS), strict=True))
        lists = {field: [row[:-1] for row in rows if row[-1] == role] for field, role in ROLES.items()}
        apps.get_model("evaluation", "Run").objects.filter(pk=stored.run_id).update(**lists)
    apps.get_model("evaluation", "Comparison").objects.filter(result__isnull=True).delete()
    turn_points(apps, lambda axes: list(zip(*axes, strict=True)))


def turn_points(apps: Any, turned: Any) -> None:
    for analysis in apps.get_model("evaluation", "Analysis").objects.filter(kind="scatter", result__isnull=False):
        for chart in analysis.result["charts"]:
            for panel in chart["data"]["panels"]:
                panel.update({group: turned(panel[group]) for group in ("pairs", "antonyms")})
        analysis.save()


class Migration(migrations.Migration):
    """Apart from the changes to the tables, which PostgreSQL refuses in a transaction that has changed their rows."""

    dependencies = [("evaluation", "0002_pair_scores_and_comparison_jobs")]

    operations = [migrations.RunPython(to_columns, to_rows)]
