import django.core.serializers.json
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("curation", "0001_initial"), ("evaluation", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="comparison",
            name="job",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="curation.job"
            ),
        ),
        migrations.AlterField(model_name="comparison", name="result", field=models.JSONField(null=True)),
        migrations.AlterField(
            model_name="analysis",
            name="result",
            field=models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder, null=True),
        ),
        migrations.CreateModel(
            name="PairScores",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("columns", models.JSONField(help_text="A list for each field of `Scored`")),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pair_scores", to="evaluation.run"
                    ),
                ),
            ],
        ),
    ]
