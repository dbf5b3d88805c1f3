"""Datasets, their rows and their history."""

from benchmarks.everything.bench import Bench


def fill(bench: Bench) -> None:
    """The inputs are all that these pages show."""


def measure(bench: Bench) -> None:
    bench.get("/datasets/", "/api/v1/datasets/")
    for name in ("evalution", "simverb", "senses", "long-senses"):
        bench.get(f"/datasets/{name}/", f"/datasets/{name}/history/", f"/api/v1/datasets/{name}/")
        bench.command("show", name)
    bench.python("read", "simverb")
