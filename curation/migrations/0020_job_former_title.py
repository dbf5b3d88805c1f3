from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0019_rename_and_put_away"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="former_title",
            field=models.TextField(blank=True, help_text="What it was for, once that has been removed"),
        ),
    ]
