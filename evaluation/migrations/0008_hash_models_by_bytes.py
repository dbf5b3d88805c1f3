"""Replace the digests of models that were found in the shared blob store of Hugging Face's cache.

Release 0.1.0 took the name that a file's link resolves to for its SHA-256. In that store it is another hash.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from django.db import migrations

WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
SMALL_FILES = (
    *("config.json", "tokenizer.json", "vocab.txt", "vocab.json", "tokenizer.model", "spiece.model", "spm.model"),
    *("sentencepiece.model", "sentencepiece.bpe.model", "prophetnet.tokenizer", "tekken.json"),
    *("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "merges.txt", "bpe.codes"),
    *("dict.txt", "emoji.json", "entity_vocab.json", "source.spm", "target.spm"),
)
# The models that the weights shipped with that release were fitted with.
SHIPPED = {
    "simverb": "903513657da22e8a86313d20d9f42b79ab16f152fc9bb4656ed614c90fd67d03",
    "simverb-small": "0feaa09128dab0f9880c5cdc8cf9e44b6f420905d30024867a7c512bfb86457c",
}


def files_of(snapshot: Path) -> list[Path]:
    present = {path.name for path in snapshot.iterdir() if path.is_file()}
    names = [name for name in WEIGHTS if name in present][:1]
    if names and names[0].endswith(".json"):
        names += json.loads((snapshot / names[0]).read_bytes())["weight_map"].values()
    return [snapshot / name for name in sorted({*names, *present.intersection(SMALL_FILES)})]


def by_bytes(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def by_link(file: Path) -> str:
    blob = file.resolve().name
    return blob if re.fullmatch("[0-9a-f]{64}", blob) else by_bytes(file)


def model_digest(hashes: dict[str, str]) -> str:
    return hashlib.sha256("".join(f"{name} {content}\n" for name, content in hashes.items()).encode()).hexdigest()


def weights_digest(weights: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(weights, sort_keys=True).encode()).hexdigest()


def corrections(name: str) -> dict[str, str]:
    """The true digest by the former one, for each copy of the model in this host's cache."""
    from huggingface_hub import constants

    corrected = {}
    repository = Path(constants.HF_HUB_CACHE).expanduser() / f"models--{name.replace('/', '--')}"
    try:
        snapshots = list((repository / "snapshots").iterdir())
    except OSError:
        return {}
    for snapshot in snapshots:
        try:
            files = files_of(snapshot)
            if all(file.resolve().is_relative_to(repository.resolve()) for file in files):
                continue
            former = model_digest({file.relative_to(snapshot).as_posix(): by_link(file) for file in files})
            digest = model_digest({file.relative_to(snapshot).as_posix(): by_bytes(file) for file in files})
        except (OSError, ValueError, KeyError):  # a damaged copy, which no run can use either
            continue
        if former != digest:
            corrected[former] = digest
    return corrected


def replace_digests(apps: Any, replacements: dict[str, str]) -> dict[str, str]:
    """Return the changes that follow in the hashes of refitted weights. Folders were always hashed by their bytes."""
    runs, refits = (apps.get_model("evaluation", name).objects for name in ("Run", "Refit"))
    batches = apps.get_model("curation", "Batch").objects

    def replaced(name: str, digest: str) -> str:
        return digest if Path(name).is_absolute() else replacements.get(digest, digest)

    reweighted = {}
    for refit in refits.exclude(held_out=None):
        before = {name: value for name, value in refit.weights.items() if name != "encoder_digest"}
        after = before | {"model_digest": replaced(before["model"], before["model_digest"])}
        refits.filter(pk=refit.pk).update(weights=after)
        if after != before:
            reweighted[weights_digest(before)] = weights_digest(after)

    for run in list(runs.exclude(model="").only("model", "encoder", "weights", "digest", "provenance")):
        digest, provenance = replaced(run.model, run.digest), dict(run.provenance)
        # Such a run was scored as if by a strange model, with no hidden state. It must not pass for a sound one.
        if digest == SHIPPED.get(run.weights):
            digest = run.digest
        if "encoder" in provenance:
            provenance["encoder"] = replaced(run.encoder, provenance["encoder"])
        if provenance.get("weights") in reweighted:
            provenance["weights"] = reweighted[provenance["weights"]]
        if (digest, provenance) != (run.digest, run.provenance):
            runs.filter(pk=run.pk).update(digest=digest, provenance=provenance)

    for name, digest in set(batches.filter(digest__in=replacements).values_list("model", "digest")):
        batches.filter(model=name, digest=digest).update(digest=replaced(name, digest))
    return reweighted


def forwards(apps: Any, schema_editor: Any) -> None:
    names = set(apps.get_model("curation", "Batch").objects.values_list("model", flat=True))
    for table in ("Run", "Refit"):
        for models in set(apps.get_model("evaluation", table).objects.values_list("model", "encoder")):
            names.update(models)
    corrected: dict[str, str] = {}
    for name in filter(None, names):
        corrected |= corrections(name)
    if corrected:
        corrected |= replace_digests(apps, corrected)
        former_digest = apps.get_model("evaluation", "FormerDigest")
        former_digest.objects.bulk_create(former_digest(*pair) for pair in corrected.items())


def backwards(apps: Any, schema_editor: Any) -> None:
    noted = apps.get_model("evaluation", "FormerDigest").objects
    replace_digests(apps, dict(noted.values_list("digest", "former")))
    noted.all().delete()


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0007_former_digests")]
    operations = [migrations.RunPython(forwards, backwards)]
