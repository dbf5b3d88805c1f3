from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("curation", "0014_credit_operators_and_close_erased_accounts")]

    operations = [migrations.RemoveField(model_name="revision", name="operator_name")]
