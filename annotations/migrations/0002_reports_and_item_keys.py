import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0001_initial"),
        ("curation", "0005_errands_and_readings"),
    ]

    operations = [
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(choices=[("quality", "Agreement in"), ("preview", "Preview of")], max_length=10),
                ),
                ("result", models.JSONField(null=True)),
                ("basis", models.TextField(help_text="The state of the campaign that the result is of")),
                ("computed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="edits",
            field=models.BigIntegerField(default=0, help_text="Counts what changes its results, plain answers aside"),
        ),
        migrations.AddField(
            model_name="item",
            name="key",
            field=models.TextField(db_default="", help_text="The words, loosely spelt, to find it by"),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="guidelines",
            field=models.TextField(
                blank=True,
                help_text="Shown before the work begins, and on request.",
                max_length=20000,
                validators=[django.core.validators.MaxLengthValidator(20000)],
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="question",
            field=models.CharField(help_text="Shown above each item.", max_length=300),
        ),
        migrations.AddIndex(
            model_name="judgment",
            index=models.Index(condition=models.Q(("comment__gt", "")), fields=["item"], name="judgment_comments"),
        ),
        migrations.AddField(
            model_name="report",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="annotations.campaign"
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="job",
            field=models.OneToOneField(
                help_text="The last to be asked",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="curation.job",
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("campaign", "kind"), name="one_report_of_a_kind"),
        ),
    ]
