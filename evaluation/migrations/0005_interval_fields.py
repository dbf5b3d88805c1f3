from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0004_remove_scores_from_runs")]

    operations = [
        migrations.RenameField(model_name="run", old_name="word_ci", new_name="pair_ci"),
        migrations.AlterField(
            model_name="run",
            name="pair_ci",
            field=models.JSONField(blank=True, help_text="The 95% interval from resampling pairs", null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="p",
            field=models.FloatField(blank=True, help_text="For ρ being 0, from resampling words", null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="pair_p",
            field=models.FloatField(blank=True, help_text="For ρ being 0, from resampling pairs", null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="with_antonyms",
            field=models.JSONField(blank=True, help_text="As for a split. Null when no pair is flagged", null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="without_antonyms",
            field=models.JSONField(blank=True, help_text="As for a split. Null when no pair is flagged", null=True),
        ),
    ]
