from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("curation", "0012_redact_changes")]

    operations = [
        migrations.CreateModel(
            name="Operator",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(unique=True)),
            ],
        ),
        migrations.RenameField(model_name="revision", old_name="operator", new_name="operator_name"),
        migrations.AddField(
            model_name="revision",
            name="operator",
            field=models.ForeignKey(
                help_text="Where no user signed in",
                null=True,
                on_delete=models.PROTECT,
                related_name="+",
                to="curation.operator",
            ),
        ),
        migrations.AddField(model_name="user", name="is_erased", field=models.BooleanField(default=False)),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.CheckConstraint(
                condition=models.Q(is_erased=False) | models.Q(is_active=False, password__startswith="!"),
                name="erased_stay_closed",
                violation_error_message="An erased account cannot be reopened.",
            ),
        ),
    ]
