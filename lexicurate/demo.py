"""The starter data: two public benchmarks from the installed gensim, and our model-written fixtures."""

import csv
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path

from django.conf import settings
from django.db import transaction

from annotations import campaigns
from curation.errors import UserError
from curation.formats.reading import open_sources, read_sources
from curation.formats.records import Content, Pair
from curation.importing import import_content
from curation.jobs import Progress
from curation.models import Dataset
from evaluation import comparisons, runs
from evaluation.models import Run

FIXTURES = settings.ASSETS / "fixtures"
SIMLEX, SENSES, TUPLES = "simlex-999", "simlex-verb-senses", "starter-tuples"
MODEL_WRITTEN = "Model-written for Lexicurate, and not checked by a person."
SIMLEX_CREDIT = "Hill, Reichart and Korhonen 2015, from gensim’s copy. The starter antonym flags are model-labelled."


def from_gensim(name: str) -> Path:
    return Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}")))


def pair_labels(name: str) -> dict[tuple[str, ...], str]:
    _, *rows = csv.reader((FIXTURES / name).read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return {(first, second): label for first, second, label in rows}


def labelled(content: Content, field: str, labels: dict[tuple[str, ...], str]) -> Content:
    content.rows[Pair] = [pair._replace(**{field: labels.get(pair.key, "")}) for pair in content.rows[Pair]]
    content.carried[Pair].add(field)
    return content


def load() -> None:
    """Add what is not there yet. What the user has changed since stays as it is."""
    present = set(Dataset.objects.visible().values_list("name", flat=True))
    files = {
        SIMLEX: (from_gensim("simlex999.txt"), SIMLEX_CREDIT),
        "wordsim-353": (from_gensim("wordsim353.tsv"), "Finkelstein et al. 2002, from gensim’s copy."),
        SENSES: (FIXTURES / "simlex-verb-senses.tsv", MODEL_WRITTEN),
        TUPLES: (FIXTURES / "tuples.tsv", MODEL_WRITTEN),
    }
    for name, (path, credit) in files.items():
        if name in present:
            continue
        content = read_sources(open_sources([path]))
        with transaction.atomic():
            if name == SIMLEX:
                labelled(content, "pos", pair_labels("simlex-pos.tsv"))
            import_content(name=name, content=content, author=None, source=path.name, credit=credit)
            if name == SIMLEX:
                labelled(content, "antonym", pair_labels("simlex-antonyms.tsv"))
                message = "Flag antonyms (model-labelled)"
                import_content(name=name, content=content, author=None, source="simlex-antonyms.tsv", message=message)
                # One judgment a pair, so that one person can try the whole loop.
                campaigns.create(
                    name="flag-antonyms", dataset=name, task="antonyms", author=None, judgments=1, is_open=True
                )
            if name == TUPLES:
                campaigns.create(name="rate-tuples", dataset=name, task="relation-rating", author=None, is_open=True)


def evaluate(model: str, progress: Progress) -> list[comparisons.Outcome]:
    """On the verb pairs: what dropping the flagged antonyms did, and then what adding senses did."""
    simlex = Dataset.objects.named(SIMLEX)
    if not simlex.revisions.filter(number=2, source="simlex-antonyms.tsv").exists():
        raise UserError(f"You have a {SIMLEX} of your own. Set LEXICURATE_HOME to a new folder for the demo.")
    done = []
    for revision, senses in ((1, ""), (2, ""), (2, f"{SENSES}@1")):
        run = runs.plan(benchmark=f"{SIMLEX}@{revision}", senses=senses, model=model, antonyms="drop", pos="verb")
        same = {name: value for name, value in run.settings.items() if name not in ("context", "layer")}
        earlier = (
            Run.objects.finished().filter(benchmark=run.benchmark, senses=run.senses, **same).order_by("pk").first()
        )
        done.append(earlier or runs.perform(run, progress))
    return [comparisons.compare(first, second) for first, second in pairwise(done)]
