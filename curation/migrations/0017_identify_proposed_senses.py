import hashlib
import json
from typing import Any

from django.db import migrations, models
from django.db.models import Q


def identify(apps: Any, schema_editor: Any) -> None:
    """A name means the sense that had it when the model was asked.

    If none did, the sense was in a draft, and it is the first that was saved under that name afterwards.
    """
    senses, proposals = (apps.get_model("curation", name).objects for name in ("Sense", "Proposal"))
    for proposal in proposals.filter(batch__task="senses").select_related("batch__revision").iterator():
        revision, value = proposal.batch.revision, proposal.value
        lemma, pos = proposal.subject.split("\t")
        to_name, from_name = value.get("senses") or (value.get("to"), value.get("from"))
        uids = {}
        if to_name:
            rows = senses.filter(dataset=revision.dataset_id, lemma=lemma, pos=pos)
            rows = rows.filter(Q(retired_in=None) | Q(retired_in__gt=revision.number))
            uids = dict(rows.order_by("-added_in").values_list("sense", "uid"))
        proposal.from_sense, proposal.to_sense = uids.get(from_name), uids.get(to_name)
        sentences = value.get("card") or value.get("groups")
        said = [proposal.kind, proposal.subject, proposal.from_sense, proposal.to_sense, sentences]
        proposal.gist = hashlib.sha256(json.dumps(said).encode()).hexdigest()
        proposal.in_draft = proposal.kind == "placement"
        proposal.save(update_fields=["from_sense", "to_sense", "gist", "in_draft"])


def forget_withdrawn(apps: Any, schema_editor: Any) -> None:
    apps.get_model("curation", "Proposal").objects.filter(state="withdrawn").delete()


class Migration(migrations.Migration):
    dependencies = [("curation", "0016_worker_problem")]
    operations = [
        migrations.AddField(
            model_name="proposal",
            name="from_sense",
            field=models.BigIntegerField(help_text="A sense's uid, or its negative id in a draft", null=True),
        ),
        migrations.AddField(
            model_name="proposal",
            name="gist",
            field=models.CharField(db_default="", default="", help_text="Equal where two say the same", max_length=64),
        ),
        migrations.AddField(
            model_name="proposal",
            name="in_draft",
            field=models.BooleanField(db_default=False, default=False, help_text="About its asker's unsaved work"),
        ),
        migrations.AddField(
            model_name="proposal",
            name="to_sense",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="proposal",
            name="state",
            field=models.CharField(
                choices=[
                    ("open", "Open"),
                    ("accepted", "Accepted"),
                    ("dismissed", "Dismissed"),
                    ("withdrawn", "Withdrawn"),
                ],
                default="open",
                max_length=10,
            ),
        ),
        migrations.RunPython(identify, forget_withdrawn),
    ]
