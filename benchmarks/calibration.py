"""Simulate benchmarks whose true ρ is known, and count how often the intervals cover it and the test errs.

    python -m benchmarks.calibration

Gold scores and two equally good models are normal, so the true ρ follows from their correlation, and the true Δρ is 0.
In the `words` cases, part of every score is an effect of the pair's two words, drawn anew for each trial.
"""

import argparse
from typing import NamedTuple

import numpy as np

from evaluation.statistics import bootstrap

NOISE = 1.2
TRUE_RHO = 6 / np.pi * np.arcsin(1 / np.hypot(1, NOISE) / 2)


class Rates(NamedTuple):
    """Shares of the trials, from resampling words and from resampling pairs."""

    covered: float
    pair_covered: float
    delta_covered: float
    delta_pair_covered: float
    rejected: float
    pair_rejected: float


def simulate(pairs: int, words: int, shared: float, trials: int, seed: int = 0) -> Rates:
    """`shared` is the part of each variance that comes from the words."""
    random, outcomes = np.random.default_rng(seed), []
    for _ in range(trials):
        every = np.transpose(np.triu_indices(words, 1))
        chosen = every[random.choice(len(every), pairs, replace=False)]
        own, of_words = random.normal(size=(3, pairs)), random.normal(size=(3, words))[:, chosen].sum(axis=2)
        gold, *errors = np.sqrt(1 - shared) * own + np.sqrt(shared / 2) * of_words
        names = [(str(a), str(b)) for a, b in chosen]
        first, second = (list(map(bootstrap.Row, range(pairs), gold, gold + NOISE * e, names)) for e in errors)
        rho, delta = bootstrap.test(first), bootstrap.test(first, second)
        outcomes.append(
            (
                rho.low <= TRUE_RHO <= rho.high,
                rho.pair_low <= TRUE_RHO <= rho.pair_high,
                delta.low <= 0 <= delta.high,
                delta.pair_low <= 0 <= delta.pair_high,
                delta.p < 0.05,
                delta.pair_p < 0.05,
            )
        )
    return Rates(*np.mean(outcomes, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=400)
    parser.add_argument("--words", type=int, default=100)
    parser.add_argument("--shared", type=float, nargs="+", default=[0, 0.5], help="parts of the variance from words")
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(f"{given.pairs:,} pairs of {given.words:,} words, {given.trials:,} trials; resampling words / pairs")
    for shared in given.shared:
        rates = simulate(given.pairs, given.words, shared, given.trials, given.seed)
        text = "ρ covered {:.1%} / {:.1%}, Δρ covered {:.1%} / {:.1%}, true null rejected {:.1%} / {:.1%}"
        print(f"{shared:.0%} of the variance from words: {text.format(*rates)}", flush=True)


if __name__ == "__main__":
    main()
