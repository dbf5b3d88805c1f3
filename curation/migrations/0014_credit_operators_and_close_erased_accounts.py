from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import migrations


def refer_to_operators(apps: Any, schema_editor: Any) -> None:
    revisions = apps.get_model("curation", "Revision").objects
    for name in set(revisions.exclude(operator_name="").values_list("operator_name", flat=True)):
        operator, _ = apps.get_model("curation", "Operator").objects.get_or_create(name=name)
        revisions.filter(operator_name=name).update(operator=operator)


def name_operators(apps: Any, schema_editor: Any) -> None:
    for operator in apps.get_model("curation", "Operator").objects.all():
        apps.get_model("curation", "Revision").objects.filter(operator=operator).update(operator_name=operator.name)


def close_erased_accounts(apps: Any, schema_editor: Any) -> None:
    """Until now only its name told an erased account, and it could be reopened or given a token."""
    erased = apps.get_model("curation", "User").objects.filter(username__regex=r"^erased-[0-9a-f]{10}$")
    apps.get_model("curation", "Token").objects.filter(user__in=erased).delete()
    erased.exclude(password__startswith="!").update(password=make_password(None))
    erased.update(is_erased=True, is_active=False, role="annotator")


class Migration(migrations.Migration):
    dependencies = [("curation", "0013_operators_and_erased_accounts")]

    operations = [
        migrations.RunPython(refer_to_operators, name_operators),
        migrations.RunPython(close_erased_accounts, migrations.RunPython.noop),
    ]
