"""Finds the score that wins 73% of the points in matches of a network against itself, and writes it into the network.

python -m tools.fit_lead my-match --eval played.nnue --out scaled.nnue

Without --out it only shows how well the scale holds.
"""

import argparse
from collections import Counter
from pathlib import Path

from henka.adapters.common.errors import CommandError
from henka.adapters.match.stats.counted_game import second_player_begins
from henka.adapters.match.storage.reader import existing_manifest, read_games
from henka.engine import Score
from henka.engine.network import USUAL_LEAD, load_network, pack_network
from henka.engine.searching.chances import winning_chance

BIN = 50
LARGEST_SCORE = 3000
Tally = Counter[tuple[int, int]]  # positions, by binned score and by the mover's half points


def tally_positions(folders: list[Path]) -> Tally:
    tally: Tally = Counter()
    for folder in folders:
        names = [engine["name"] for engine in existing_manifest(folder)["engines"]]
        for _, game, counted in read_games(folder, names):
            halves = counted.half_points
            for ply, score in enumerate(game.scores, second_player_begins(game.variant, game.start)):
                if score is not None and abs(score) <= LARGEST_SCORE:
                    tally[BIN * round(score / BIN), 2 - halves if ply % 2 else halves] += 1
    return tally


def chance(score: int, lead: int) -> float:
    return winning_chance(Score(cp=score), lead)


def best_lead(tally: Tally) -> int:
    def squared_error(lead: int) -> float:
        return sum(count * (chance(score, lead) - halves / 2) ** 2 for (score, halves), count in tally.items())

    return min(range(200, 3000, 10), key=squared_error)


def show(tally: Tally, lead: int) -> None:
    drawn = sum(count for (_, halves), count in tally.items() if halves == 1)
    evenness = sum(count * 4 * chance(score, lead) * chance(-score, lead) for (score, _), count in tally.items())
    print(f"{tally.total():,} positions: {lead} cp wins 73%, and {drawn / evenness:.1%} of level games are drawn")
    for score in (-1200, -600, -300, 0, 300, 600, 1200):
        counts = [tally[score, halves] for halves in range(3)]
        scored = (counts[1] / 2 + counts[2]) / max(1, sum(counts))
        print(f"{score:6} cp: scored {scored:.1%}, fitted {chance(score, lead):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--eval", type=Path, help="the network that played")
    parser.add_argument("--out", type=Path, help="a new file for it")
    arguments = parser.parse_args()
    if bool(arguments.eval) != bool(arguments.out):
        parser.error("--eval and --out go together")
    try:
        if not (tally := tally_positions(arguments.folders)):
            parser.error("the games have no scores")
        show(tally, lead := best_lead(tally))
        if arguments.out:
            network = load_network(arguments.eval)
            extras = network.extras._replace(lead=round(lead * (network.extras.lead or USUAL_LEAD) / USUAL_LEAD))
            with arguments.out.open("xb") as file:
                file.write(pack_network(network.variant, network.width, network.numbers(), extras))
    except (CommandError, OSError, ValueError) as fault:
        parser.error(str(fault))


if __name__ == "__main__":
    main()
