"""Release 0.1.0 had other hashes for some models, and `evaluation.former_digests` corrects each as its model is found.

So there is nothing to do on the way up. On the way down, the corrected hashes are put back.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from django.db import migrations


def weights_digest(weights: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(weights, sort_keys=True).encode()).hexdigest()


def backwards(apps: Any, schema_editor: Any) -> None:
    runs, refits, noted = (apps.get_model("evaluation", name).objects for name in ("Run", "Refit", "FormerDigest"))
    batches = apps.get_model("curation", "Batch").objects
    formerly = dict(noted.values_list("digest", "former"))

    def former(model: str, digest: str) -> str:
        """Folders were always hashed by their bytes."""
        return digest if Path(model).is_absolute() else formerly.get(digest, digest)

    reweighted = {}
    for refit in refits.exclude(held_out=None):
        before = {name: value for name, value in refit.weights.items() if name != "encoder_digest"}
        after = before | {"model_digest": former(before["model"], before["model_digest"])}
        refits.filter(pk=refit.pk).update(weights=after)
        reweighted[weights_digest(before)] = weights_digest(after)

    for run in list(runs.exclude(model="").only("model", "encoder", "digest", "provenance")):
        digest, provenance = former(run.model, run.digest), dict(run.provenance)
        if "encoder" in provenance:
            provenance["encoder"] = former(run.encoder, provenance["encoder"])
        if provenance.get("weights") in reweighted:
            provenance["weights"] = reweighted[provenance["weights"]]
        if (digest, provenance) != (run.digest, run.provenance):
            runs.filter(pk=run.pk).update(digest=digest, provenance=provenance)

    for model, digest in set(batches.filter(digest__in=formerly).values_list("model", "digest")):
        batches.filter(model=model, digest=digest).update(digest=former(model, digest))
    noted.all().delete()


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0007_former_digests")]
    operations = [migrations.RunPython(migrations.RunPython.noop, backwards)]
