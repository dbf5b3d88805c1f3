from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0003_move_scores_into_columns")]

    operations = [migrations.RemoveField(model_name="run", name=name) for name in ("scores", "left_out", "fitted")]
