"""Runs, comparisons, timelines, analyses, follows, weights, a model's suggestions, and the Python API.

The models are cheap, since `benchmarks.encoding` times the encoder: a small one's embedding layer for sentences, and a
tiny one with random weights where a whole model must run. Commands are timed with every vector in the cache.
"""

import random
import subprocess
import sys
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from benchmarks.everything.bench import Bench
from benchmarks.everything.inputs import EDITS, rows_of, write
from curation import jobs
from curation.editing import edit_row
from curation.formats.records import Pair
from curation.formats.streams import silent
from curation.models import Job, Revision
from curation.models.proposals import Batch, Proposal
from curation.revisions import read
from evaluation import refitting, runs, scoring
from evaluation.analyses import KINDS, work
from evaluation.models import Analysis, Follow, Refit, Run
from evaluation.suggestions import rows, senses

SMALL = {"model": "sentence-transformers/all-MiniLM-L6-v2", "layer": 0}
SAVE_TINY = "import sys; from tests.evaluation.pairs.models import *; save_classifier('bert', sys.argv[1], **{})"
FIRST, EDITED, OTHER, LONG = range(1, 5)  # the runs that have scores
ANALYSES = {"grid": "grid", "scatter": "scatter-1", "relations": "relations-1"}  # each with its first chart


def path_of(bench: Bench, name: str) -> str:
    return str(bench.folder / "home" / name)


def flags(options: dict[str, Any]) -> list[Any]:
    return [word for name, value in options.items() for word in (f"--{name}", value)]


def write_inputs(bench: Bench) -> None:
    """SimVerb with its splits; random vectors for most words; and random scores."""
    marks, draw, pairs = ["", *map(str, range(1, bench.scale))], random.Random(0), []
    for split, name in (("dev", "SimVerb-500-dev.txt"), ("test", "SimVerb-3000-test.txt")):
        for one, two, _, score, *relation in rows_of(f"similarity/{name}"):
            flag = "antonym" if relation == ["ANTONYMS"] else ""
            pairs += [[one + mark, two + mark, "verb", score, flag, split] for mark in marks]
    write(bench.folder / "splits.tsv", [["word1", "word2", "pos", "score", "antonym", "split"], *pairs])
    write(bench.folder / "scores.tsv", [["word1", "word2", "score"], *([*p[:2], draw.random()] for p in pairs)])
    words = {word for pair in pairs for word in pair[:2]}
    words |= {row[0] + mark for row in rows_of("evalution/RELATA.txt") for mark in marks}
    numbers = [f"{draw.gauss(0, 1):.4f}" for _ in range(1000)]
    lines = (f"{word} {' '.join(draw.choices(numbers, k=50))}\n" for word in sorted(words) if draw.random() < 0.98)
    (bench.folder / "home" / "vectors").mkdir(exist_ok=True)
    (bench.folder / "home" / "vectors" / "random.txt").write_text("".join(lines))
    tiny = SAVE_TINY.format({"num_hidden_layers": 1})
    subprocess.run([sys.executable, "-c", tiny, path_of(bench, "models/tiny")], check=True, capture_output=True)


def fill(bench: Bench) -> None:
    write_inputs(bench)
    vectors, tiny = path_of(bench, "vectors/random.txt"), path_of(bench, "models/tiny")
    bench.command("import", "splits.tsv", "--name", "splits")
    history = [Revision.objects.named("splits")]
    for uid in random.Random(0).sample(range(1, history[0].rows), EDITS * bench.scale):
        history.append(edit_row(seen=history[-1], kind=Pair, uid=uid, texts=None, author=None))

    for settings in (
        {"benchmark": "splits@1", "vectors": vectors},
        {"benchmark": "splits", "vectors": vectors},
        {"benchmark": "splits", "senses": "senses", **SMALL},
        {"benchmark": "splits", "senses": "long-senses", "antonyms": "drop", **SMALL},
    ):
        runs.obtain(runs.plan(**settings), silent)
    for kind, options in (
        ("grid", {"benchmarks": "splits", "like": [FIRST, OTHER]}),
        ("scatter", {"benchmarks": "splits", "like": [FIRST, OTHER]}),
        ("relations", {"relation_sets": "evalution", "vector_files": vectors}),
    ):
        work.perform(work.plan(kind, options), silent)
    models = {"senses": "senses", "model": tiny, "encoder": tiny}
    refitting.perform(refitting.plan(benchmark="splits", name="mine", **models), silent)
    blend = runs.plan(benchmark="splits", weights="mine", senses="senses")
    scoring.score_pairs(blend, read(blend.benchmark, Pair).values(), silent)  # to fill the cache
    for name in ("splits", "evalution"):
        rows.perform(rows.plan(revision=Revision.objects.named(name), model=tiny, wordnet=False), silent)
    senses.perform(senses.plan(revision=Revision.objects.named("senses"), **SMALL), silent)
    lengthen_lists(bench.scale, history[1:-2])


@transaction.atomic
def lengthen_lists(scale: int, history: list[Revision]) -> None:
    """Copies, which are listed and never opened: a run for each revision, and more of all the rest."""
    run, analysis, refit = Run.objects.get(pk=FIRST), Analysis.objects.get(kind="grid"), Refit.objects.get()
    for revision in history:
        run.pk, run.benchmark = None, revision
        run.save()
    for number in range(5 * scale):
        analysis.pk, refit.pk, refit.name = None, None, f"copy-{number}"
        run.pk, run.pos = None, f"part-{number}"
        for copy in (analysis, refit, run):
            copy.save()
        Follow.objects.create(run=run)


def measure(bench: Bench) -> None:
    for part in (time_runs, time_comparisons, time_analyses, time_weights, time_suggestions, time_starts):
        part(bench)
    if not bench.only:
        time_commands(bench)
        time_python(bench)


def time_runs(bench: Bench) -> None:
    bench.get("/runs/", "/runs/?page=9999", "/runs/?q=splits+random&method=isolated", "/runs/?run=1&run=2")
    bench.get("/runs/new/", f"/runs/new/?like={OTHER}", "/runs/followed/", "/runs/followed/?q=random")
    bench.get("/api/v1/runs/", "/api/v1/runs/?page=last", "/api/v1/follows/", "/api/v1/follows/1/")
    page, api = f"/runs/{LONG}/", f"/api/v1/runs/{LONG}/"
    bench.get(f"/runs/{FIRST}/", page, f"{page}?split=&page=9999", f"{page}?split=test&q=take")
    bench.get(api, f"{api}scores/", f"{api}scores/?size=1000&page=last", f"{api}files/scores.csv")
    names = ("scatter.svg?theme=light", "scatter.png", "scatter.pdf", "scores.csv", "scores.tex", "report.html")
    bench.get(*(page + name for name in (*names, "recipe.json", "vectors.bin")), f"/runs/{FIRST}/vectors.txt")
    timeline = f"/runs/{FIRST}/timeline/"
    bench.get(timeline, f"{timeline}?q=splits&page=9999", f"{timeline}timeline.svg?theme=dark", f"/api/v1{timeline}")


def time_comparisons(bench: Bench) -> None:
    page = f"/runs/{FIRST}/compare/{EDITED}/"
    bench.request("GET", page, name=f"{page}, which starts its job")
    bench.work()
    bench.get(page, f"{page}?split=", f"{page}change.svg?theme=light", f"{page}report.html")
    bench.get(f"/api/v1{page}", f"/api/v1{page}files/words.csv")
    bench.get(f"/api/v1/runs/{OTHER}/compare/{LONG}/", name="/api/v1/runs/A/compare/B/, not yet worked out")


def time_analyses(bench: Bench) -> None:
    bench.get("/analyses/", "/analyses/?q=random&kind=grid", "/api/v1/analyses/")
    bench.get(*(f"/analyses/new/{kind}/" for kind in KINDS))
    for number, (kind, chart) in enumerate(ANALYSES.items(), 1):
        bench.get(f"/analyses/{number}/", name=f"/analyses/N/, {kind}")
        bench.get(f"/analyses/{number}/{chart}.svg?theme=light", f"/api/v1/analyses/{number}/")
    bench.get("/api/v1/analyses/1/files/grid.csv")


def time_weights(bench: Bench) -> None:
    bench.get("/runs/weights/", "/runs/weights/new/", "/api/v1/weights/", "/api/v1/refits/1/", "/api/v1/frames/")


def time_suggestions(bench: Bench) -> None:
    for name, search in (("splits", "q=take"), ("evalution", "kind=doubtful")):
        page = f"/datasets/{name}/suggestions/"
        bench.get(page, f"{page}?{search}", f"{page}?page=9999", f"{page}new/", f"/api/v1{page}")
    bench.get("/datasets/senses/senses/suggest/", "/api/v1/suggestions/1/")
    page, (one, two) = "/datasets/splits/suggestions/", Proposal.objects.filter(batch=1)[:2]
    bench.request("POST", page, {"dismiss": one.pk})
    bench.request("DELETE", f"/api/v1{page}{two.pk}/", name=f"/api/v1{page}N/")


def time_starts(bench: Bench) -> None:
    """Each job is started, watched and cancelled."""

    def watch_and_cancel(start: str, number: int, cancel: str = "cancel/") -> None:
        bench.get(f"{start}{number}/", name=f"{start}N/, waiting")
        bench.request("POST", f"{start}{number}/{cancel}", name=f"{start}N/{cancel}")

    def latest(model: Any) -> int:
        return model.objects.latest("pk").pk

    for start, address in (("/runs/", "/runs/new/"), ("/api/v1/runs/", "/api/v1/runs/")):
        bench.request("POST", address, {"benchmark": "splits", "senses": "long-senses", "pos": "verb", **SMALL})
        watch_and_cancel(start, latest(Run))
    for start, address in (("/analyses/", "/analyses/new/grid/"), ("/api/v1/analyses/", "/api/v1/analyses/")):
        bench.request("POST", address, {"kind": "grid", "benchmarks": ["splits"], "like": [FIRST]})
        watch_and_cancel(start, latest(Analysis))
    for name, address in (("page", "/runs/weights/new/"), ("api", "/api/v1/refits/")):
        bench.request("POST", address, {"benchmark": "splits", "name": name})
    watch_and_cancel("/runs/weights/", latest(Refit), cancel="")
    for start in ("/datasets/", "/api/v1/datasets/"):
        bench.request("POST", f"{start}senses/senses/suggest/", {})
        bench.request("POST", f"{start}splits/suggestions/{'new/' if start == '/datasets/' else ''}", {})
    watch_and_cancel("/suggestions/", latest(Batch), cancel="")
    bench.request("POST", f"/runs/{FIRST}/again/")

    bench.request("POST", f"/runs/{EDITED}/follow/", {"wait": 5})
    bench.request("POST", f"/runs/followed/{latest(Follow)}/stop/", name="/runs/followed/N/stop/")
    bench.request("POST", "/api/v1/follows/", {"run": EDITED})
    bench.request("DELETE", f"/api/v1/follows/{latest(Follow)}/", name="/api/v1/follows/N/")
    file = SimpleUploadedFile("scores.tsv", (bench.folder / "scores.tsv").read_bytes())
    bench.request("POST", "/api/v1/score-tables/", {"file": file}, format="multipart")
    for job in Job.objects.pending():
        jobs.cancel(job)


def time_commands(bench: Bench) -> None:
    vectors, tiny = "home/vectors/random.txt", "home/models/tiny"
    for words in ("runs", "weights", "frames", "follow list", "analyse list", "analyse show 2"):
        bench.command(*words.split())
    for words in (f"follow start {EDITED}", f"report {LONG}", f"report {LONG} --out report"):
        bench.command(*words.split())
    bench.command("compare", FIRST, EDITED)
    bench.command("compare", EDITED, OTHER, name="compare, not yet worked out")
    bench.command("timeline", FIRST, "--last", 1)
    bench.command("vectors", LONG, "--out", "vectors.bin")
    bench.command("repeat", EDITED)
    bench.command("impact", "splits", "--since", 1, "--vectors", vectors)
    for inventory in ("senses", "long-senses"):
        options = flags({"senses": inventory, **SMALL})
        bench.command("evaluate", "splits", *options, name=f"evaluate splits --senses {inventory}")
    bench.command("evaluate", "splits", "--scores", "scores.tsv")
    bench.command("evaluate", "splits", "--weights", "mine", "--senses", "senses")
    bench.command("refit", "splits", "--name", "new", *flags({"senses": "senses", "model": tiny, "encoder": tiny}))
    bench.command("analyse", "matrix", "splits", "--like", FIRST, "--like", OTHER)
    bench.command("analyse", "polysemy", "splits", "--senses", "senses", "--like", FIRST)
    bench.command("suggest", "antonyms", "splits", "--model", tiny, "--no-wordnet")
    bench.command("suggest", "tuples", "evalution", "--model", tiny)
    bench.command("suggest", "senses", "senses", *flags(SMALL), name="suggest senses senses")


def time_python(bench: Bench) -> None:
    vectors = path_of(bench, "vectors/random.txt")
    bench.python("open_home", bench.folder / "home", name="open_home(home)")
    for function, *arguments in (("datasets",), ("runs",), ("report", LONG), ("compare", FIRST, EDITED)):
        bench.python(function, *arguments)
    bench.python("vectors", OTHER)
    bench.python("timeline", FIRST, last=1)
    bench.python("evaluate", "splits", senses="senses", **SMALL)
    bench.python("impact", "splits", since=1, vectors=vectors)
    bench.python("analyse", "grid", "splits", vectors=vectors)
    pairs = bench.python("read", "splits")
    bench.python("import_dataset", pairs, "copy", name="import_dataset(pairs, 'copy')")
