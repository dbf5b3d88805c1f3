from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("curation", "0009_describe_revisions")]

    operations = [
        migrations.RemoveField(
            model_name="dataset",
            name="credit",
        ),
        migrations.RemoveField(
            model_name="dataset",
            name="language",
        ),
    ]
