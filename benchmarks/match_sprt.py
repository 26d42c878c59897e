"""Simulate SPRTs whose truth lies on a bound, and count the wrong verdicts. They should come at alpha and beta.

usage: python benchmarks/match_sprt.py [--model logistic] [--truth H1] [--tests N] [--seed S]
"""

import argparse
import math
import random
import sys

from henka.adapters.match.stats.elo import estimate
from henka.adapters.match.stats.sprt import MODELS, Sprt

# Pairs between equal engines, with about as many drawn pairs as a shogi match has.
EQUAL = (0.22, 0.04, 0.48, 0.04, 0.22)


def pair_odds(elo: float, model: str) -> list[float]:
    """Tilt `EQUAL` until the first engine is this much stronger."""
    low, high = -2.0, 2.0
    for _ in range(60):
        tilt = (low + high) / 2
        weights = [share * math.exp(tilt * index) for index, share in enumerate(EQUAL)]
        rating = estimate([round(weight * 1e12) for weight in weights])
        too_weak = (rating.normalized_elo if model == "normalized" else rating.elo) < elo
        low, high = (tilt, high) if too_weak else (low, tilt)
    return weights


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", choices=MODELS, default="normalized")
    parser.add_argument("--truth", choices=("H0", "H1"), default="H0")
    parser.add_argument("--tests", type=int, default=4000)
    parser.add_argument("--elo1", type=float, default=30)
    parser.add_argument("--seed", default="", help="any text, for another sample")
    flags = parser.parse_args()
    sprt = Sprt(0, flags.elo1, model=flags.model)
    odds = pair_odds(sprt.elo0 if flags.truth == "H0" else sprt.elo1, flags.model)
    generator = random.Random(f"{flags.model} {flags.truth}{flags.seed}")
    wrong = pairs = 0
    for _ in range(flags.tests):
        counts = [0] * 5
        while not (verdict := sprt.verdict(sprt.llr(counts))):
            counts[generator.choices(range(5), odds)[0]] += 1
        wrong += verdict != flags.truth
        pairs += sum(counts)
    rate, margin = wrong / flags.tests, 1.96 * math.sqrt(sprt.alpha * (1 - sprt.alpha) / flags.tests)
    print(
        f"{flags.model} [0, {flags.elo1:g}], {flags.truth} true: {rate:.2%} wrong in {flags.tests} tests "
        f"(expected {sprt.alpha:.0%} +/- {margin:.2%}), {2 * pairs / flags.tests:.0f} games a test"
    )
    return 0 if abs(rate - sprt.alpha) <= margin else 1


if __name__ == "__main__":
    sys.exit(main())
