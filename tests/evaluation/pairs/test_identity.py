"""A model is known by its bytes, wherever and however they are kept."""

import json
import shutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import huggingface_hub as hub
import pytest
from django.apps import apps

from curation.database import known_migrations
from curation.models.proposals import Batch
from evaluation import following, provenance, runs
from evaluation.encoders import checkpoints, digests
from evaluation.models import FormerDigest, Refit, Run
from evaluation.pairs import blend
from tests.conftest import SMALL_MODEL
from tests.evaluation.encoders.caches import lay_out
from tests.evaluation.pairs.test_runs import DEFINITIONS, scores

OTHER_PAIRS = "word1,word2,score,pos\n" + "".join(
    f"{word},{word}ing,{score},verb\n" for score, word in enumerate(["walk", "eat", "drink", "sleep", "rest", "buy"])
)


@pytest.mark.parametrize("layout", ["shared", "copied", "folder"])
def test_the_shipped_weights_know_their_model_in_every_layout(layout, tmp_path, monkeypatch):
    weights = blend.shipped("simverb-small")
    source = checkpoints.locate(weights.model).folder
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))
    snapshot = lay_out(source, tmp_path, weights.model, "copied" if layout == "folder" else layout)
    checkpoint = checkpoints.locate(str(snapshot) if layout == "folder" else weights.model)
    shutil.rmtree(tmp_path)
    assert (checkpoint.folder, checkpoint.digest) == (snapshot, weights.model_digest)


def test_weights_know_their_encoder_under_another_name():
    weights = replace(blend.shipped("simverb-small"), encoder_digest="abc")
    assert weights.knows_encoder("/models/copy", "abc")
    assert not weights.knows_encoder(weights.encoder, "another")
    assert weights.digest == blend.shipped("simverb-small").digest


def by_link(path, home):
    """As release 0.1.0 hashed a file in the hub's cache."""
    return path.resolve().name if path.is_symlink() else digests.file_digest(path)


def migration_called(ending):
    (name,) = (name for _, name in known_migrations() if name.endswith(ending))
    return import_module(f"evaluation.migrations.{name}")


@pytest.fixture
def migration():
    return migration_called("hash_models_by_bytes")


def stored():
    hashes = Run.objects.order_by("pk").values_list("digest", "provenance")
    return list(hashes), Refit.objects.get().weights["model_digest"], Batch.objects.get().digest


def test_what_was_stored_under_a_links_name_still_works(migration, toy, cli, load, tiny, tmp_path, monkeypatch):
    cache = tmp_path / "hub"
    lay_out(checkpoints.locate(SMALL_MODEL).folder, cache, SMALL_MODEL, "shared")
    lay_out(Path(tiny), cache, "some/reader", "shared")
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(cache))
    load("d", DEFINITIONS)
    load("other", OTHER_PAIRS)
    evaluations = [("b", "--model", SMALL_MODEL), ("other", "--senses", "d", "--weights", "mine")]
    with monkeypatch.context() as released:
        released.setattr(checkpoints, "file_digest", by_link)
        cli("refit", "b", "--name", "mine", "--senses", "d", "--model", "some/reader", "--encoder", SMALL_MODEL)
        before = [cli("evaluate", *options) for options in evaluations]
        cli("suggest", "senses", "s", "--model", SMALL_MODEL)
    cli("follow", "start", before[0]["run"])
    cli("report", before[1]["run"], "--out", tmp_path / "recipe.json")
    former = stored()
    assert cli.fails("repeat", before[0]["run"])

    migration.forwards(apps, None)
    migration.backwards(apps, None)
    assert stored() == former
    migration.forwards(apps, None)
    assert Refit.objects.get().weights["model_digest"] == checkpoints.locate(tiny).digest
    assert Batch.objects.get().digest == checkpoints.locate(SMALL_MODEL).digest
    after = [cli("evaluate", *options) for options in evaluations]
    assert [(run["spearman"], run["remarks"]) for run in after] == [(run["spearman"], run["remarks"]) for run in before]
    assert following.of(Run.objects.get(pk=after[0]["run"]))
    for run in before:
        assert cli("repeat", run["run"])["spearman"] == pytest.approx(run["spearman"])
    assert cli("repeat", tmp_path / "recipe.json")["spearman"] == pytest.approx(before[1]["spearman"])


def test_a_run_that_lost_its_hidden_state_repeats_but_does_not_pass_for_a_sound_one(
    migration, cli, load, monkeypatch, tmp_path
):
    load("d", DEFINITIONS)
    load("b", OTHER_PAIRS)
    evaluate = ("evaluate", "b", "--senses", "d", "--weights", "simverb-small")
    true_digest, locate = migration.SHIPPED["simverb-small"], checkpoints.locate

    def mistaking(*arguments):
        checkpoint = locate(*arguments)
        return replace(checkpoint, digest="former") if checkpoint.digest == true_digest else checkpoint

    with monkeypatch.context() as released:
        released.setattr(checkpoints, "locate", mistaking)
        old = runs.perform(runs.plan(benchmark="b", senses="d", weights="simverb-small", edition="0.1.0"))
    recipe = provenance.recipe(old)
    del recipe["settings"]["context"], recipe["settings"]["edition"]
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))

    FormerDigest.objects.create(former="former", digest=true_digest)
    migration.replace_digests(apps, {"former": true_digest})
    migration_called("mark_blends_without_state").mark(apps, None)
    for source in (old.pk, tmp_path / "recipe.json"):
        assert scores(cli("repeat", source)) == pytest.approx(scores({"run": old.pk}), abs=1e-4)
    new = cli(*evaluate)
    assert scores(new) != pytest.approx(scores({"run": old.pk}), abs=0.1)
    assert not Run.objects.like(Run.objects.get(pk=new["run"])).filter(pk=old.pk).exists()
