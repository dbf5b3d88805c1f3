import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0005_errands_and_readings"),
    ]

    operations = [
        migrations.AlterField(
            model_name="mining",
            name="language",
            field=models.CharField(
                blank=True,
                help_text="A language code. By default the dataset’s own, or en.",
                max_length=20,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A[A-Za-z]{2,3}(-[A-Za-z0-9]+)*\\Z", "Give a language code, such as en or zh-TW."
                    )
                ],
            ),
        ),
        migrations.AlterField(
            model_name="mining",
            name="min_kinds",
            field=models.PositiveSmallIntegerField(
                blank=True,
                default=3,
                help_text="Filter 4: each relatum needs this many kinds of relation. The paper has 3; 1 keeps all.",
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(90)],
                verbose_name="kinds of relation",
            ),
        ),
        migrations.AlterField(
            model_name="mining",
            name="pos",
            field=models.CharField(
                blank=True,
                help_text="Only these parts of speech: noun, verb, adjective, adverb.",
                max_length=100,
                verbose_name="part of speech",
            ),
        ),
        migrations.AlterField(
            model_name="mining",
            name="relations",
            field=models.CharField(
                blank=True,
                help_text="Filter 2: the relations to keep, with commas. By default, EVALution’s nine.",
                max_length=500,
            ),
        ),
        migrations.AlterField(
            model_name="release",
            name="authors",
            field=models.CharField(
                blank=True,
                help_text="The authors to cite, with semicolons between them: Doe, Jane; Example Lab.",
                max_length=2000,
            ),
        ),
        migrations.AlterField(
            model_name="release",
            name="licence",
            field=models.CharField(
                blank=True, help_text="The licence of the release as a whole, such as CC-BY-SA-4.0.", max_length=200
            ),
        ),
        migrations.AlterField(
            model_name="release",
            name="seed",
            field=models.PositiveIntegerField(
                blank=True, default=0, help_text="The seed of the train, development and test splits."
            ),
        ),
        migrations.AlterField(
            model_name="release",
            name="title",
            field=models.CharField(
                blank=True, help_text="The title to cite. By default, the dataset’s name.", max_length=200
            ),
        ),
    ]
