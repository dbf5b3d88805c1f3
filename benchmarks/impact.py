"""Time a running worker from one sense edit to SimVerb's new ρ and impact report, against minicons, in one run.

    python -m benchmarks.impact --peer PEER_VENV/bin/python

The real server and worker run in a scratch home. The clock starts before the edit is sent over HTTP, and stops when
the report has been fetched. The first edit is shown apart: it comes `--idle` seconds after the server's start, in which
the worker may load its model. minicons has no cache, so it encodes the whole inventory again; its loading is not timed.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.encoding import DATA, read_uses, time_minicons
from evaluation.encoders.checkpoints import locate
from tests.site import Client, Site

BENCHMARK = [DATA / "similarity" / name for name in ("SimVerb-500-dev.txt", "SimVerb-3000-test.txt")]
INVENTORY = DATA / "senses/wordnet-simverb-verbs.tsv"


def edit_and_wait(client: Client, follow: int, row: dict) -> float:
    before = client.call("GET", f"follows/{follow}/")["run"]
    sentence = f"{row['sentence']}, or so they said at {time.strftime('%X')}"
    began = time.perf_counter()
    client.call("PATCH", f"datasets/wordnet/rows/sentences/{row['id']}/", {"values": {"sentence": sentence}})
    while (now := client.call("GET", f"follows/{follow}/"))["state"] in ("queued", "running"):
        time.sleep(0.05)
    if now["run"] == before:
        raise SystemExit(f"The edit made no run: {now['error']}")
    report = client.call("GET", f"runs/{before}/compare/{now['run']}/")
    seconds = time.perf_counter() - began
    print(f"{seconds:6.2f} s  {row['lemma']}: Δρ = {report['delta']:+.5f}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", metavar="PYTHON", help="the Python of an environment that has minicons")
    parser.add_argument("--model", default="google-bert/bert-base-uncased")
    parser.add_argument("--layer", type=int, default=5)
    parser.add_argument("--edits", type=int, default=5)
    parser.add_argument("--idle", type=float, default=15, metavar="SECONDS")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Site(Path(home)) as site:
        site.run("import", *BENCHMARK, "--name", "simverb")
        site.run("import", INVENTORY, "--name", "wordnet")
        options = "--senses", "wordnet", "--model", given.model, "--layer", given.layer, "--follow"
        follow = site.run("evaluate", "simverb", *options)["follow"]
        site.serve()
        client = Client(site.url, site.user("curator", "researcher")["token"])
        rows = client.call("GET", "datasets/wordnet/rows/sentences/?size=1000")["results"]
        time.sleep(given.idle)
        first, *warm = (
            edit_and_wait(client, follow, row) for row in rows[:: len(rows) // (given.edits + 1)][: given.edits + 1]
        )
    ours = statistics.median(warm)
    print(f"Lexicurate: median {ours:.2f} s, slowest {max(warm):.2f} s; {first:.2f} s for the first edit")
    if given.peer:
        theirs = time_minicons(given.peer, locate(given.model).folder, "cpu", read_uses(INVENTORY), given.layer)
        print(f"minicons: {theirs:.1f} s. Ours is {theirs / ours:.1f} times sooner")


if __name__ == "__main__":
    main()
