import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0002_index_facts"),
    ]

    operations = [
        migrations.CreateModel(
            name="Preview",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(help_text="A hash of what was asked for", max_length=64)),
                ("options", models.JSONField()),
                ("counts", models.JSONField(help_text="None until the preview is complete", null=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.job"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="curation.revision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PreviewedChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", models.CharField(max_length=20)),
                ("uid", models.PositiveIntegerField()),
                ("action", models.CharField(max_length=10)),
                ("subject", models.TextField(help_text="Case-folded, for searching")),
                ("after", models.JSONField(null=True)),
                (
                    "preview",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="curation.preview"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="preview",
            constraint=models.UniqueConstraint(fields=("revision", "key"), name="one_preview_a_key"),
        ),
    ]
