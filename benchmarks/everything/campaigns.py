from benchmarks.everything.bench import Bench


def fill(bench: Bench) -> None:
    pass


def measure(bench: Bench) -> None:
    bench.get("/")
