"""Time the resampling of pairs for ρ against `scipy.stats.bootstrap` with `spearmanr`, in one run.

python -m benchmarks.bootstrap
"""

import argparse
import sys
import time

import numpy as np
from scipy import stats

from evaluation.statistics.bootstrap import draws, interval
from evaluation.statistics.ranks import Spearman


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=3500)
    parser.add_argument("--resamples", type=int, default=10_000)
    given = parser.parse_args()
    random = np.random.default_rng(0)
    gold = random.integers(0, 60, given.pairs) / 6  # tied, as means of a few ratings are
    scores = gold + random.normal(0, 4, given.pairs)

    began = time.perf_counter()
    spearman = Spearman(gold, scores)
    ours = interval(np.concatenate([spearman.weighted(counts) for counts in draws(given.pairs, given.resamples)]))
    between = time.perf_counter()
    theirs = stats.bootstrap(
        (gold, scores),
        lambda x, y: stats.spearmanr(x, y).statistic,
        paired=True,
        n_resamples=given.resamples,
        batch=100,
        method="percentile",
        random_state=random,
    ).confidence_interval
    our_seconds, their_seconds = between - began, time.perf_counter() - between

    print(f"{given.resamples:,} resamples of {given.pairs:,} generated pairs")
    for name, seconds, (low, high) in (("Lexicurate", our_seconds, ours), ("SciPy", their_seconds, theirs)):
        print(f"{name:<11}{seconds:6.2f} s   {low:.4f} to {high:.4f}")
    print(f"Ours is {their_seconds / our_seconds:.1f} times as fast")
    if not np.allclose(ours, theirs, atol=0.1 * (theirs.high - theirs.low)):
        sys.exit("The two intervals differ.")


if __name__ == "__main__":
    main()
