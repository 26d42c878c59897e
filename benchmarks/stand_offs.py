"""Plays Bario Shogi between two tolls on waiting, from the shipped openings, and counts the draws.

python -m benchmarks.stand_offs 300 0 --nodes 3000 --games 400
"""

import argparse
from collections import Counter
from itertools import islice
from pathlib import Path

from henka.adapters.match.stats.elo import estimate
from henka.engine import Board, Limits, Searcher
from henka.engine.core.search import parameters
from henka.engine.variant import get_variant

BARIO = get_variant("bario")
# So many plies in a row with such a lead decide a game.
LARGE_LEAD, LARGE_LEAD_PLIES = 2000, 6


def play(opening: str, tolls: list[int], searchers: list[Searcher], nodes: int) -> tuple[int, str, int]:
    """Return the first player's half points, how the game ended, and its length."""
    board, leads = Board("bario"), []
    for move in opening.split()[2:]:
        board.push(move)
    for searcher in searchers:
        searcher.clear()
    while not (outcome := board.outcome()):
        if board.ply() >= BARIO.max_plies:
            return 1, "length", board.ply()
        parameters.IDLE_TOLL_LIMIT = tolls[board.turn]
        found = searchers[board.turn].search(board, Limits(nodes=nodes))
        lead = found.score.cp if found.score.cp is not None else LARGE_LEAD * (found.score.mate or -1)
        leads.append(-lead if board.turn else lead)
        latest = leads[-LARGE_LEAD_PLIES:]
        if found.move is None or min(latest) >= LARGE_LEAD or max(latest) <= -LARGE_LEAD:
            return 2 * (leads[-1] > 0), "lead", board.ply()
        board.push(found.move)
    return 1 if outcome.winner is None else 2 - 2 * outcome.winner, outcome.reason, board.ply()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tolls", type=int, nargs=2, help="the most that each side gives up, in centipawns")
    parser.add_argument("--nodes", type=int, default=3000)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--eval", type=Path, help="a network in place of the shipped one")
    flags = parser.parse_args()
    searchers = [Searcher(4), Searcher(4)]
    for searcher in searchers:
        searcher.load_network(flags.eval)
        searcher.breaks_stand_offs, searcher.max_plies = True, BARIO.max_plies
    # Between equals, the second game of a pair would be the first again.
    sides = (0,) if flags.tolls[0] == flags.tolls[1] else (0, 1)
    openings = Path(BARIO.shipped_file("openings.txt")).read_text(encoding="utf-8").splitlines()
    scores, pairs, draws, plies = Counter[int](), Counter[int](), Counter[str](), 0
    for opening in islice(openings, flags.games // len(sides)):
        points = 0
        for side in sides:
            first, ending, length = play(opening, flags.tolls[:: -1 if side else 1], searchers, flags.nodes)
            halves = 2 - first if side else first
            scores[halves] += 1
            draws[ending] += halves == 1
            points, plies = points + halves, plies + length
        pairs[points] += 1
    line = f"+{scores[2]} -{scores[0]} ={scores[1]}: {scores[1] / scores.total():.0%} drawn {dict(+draws)}"
    if len(sides) == 2:
        found = estimate([pairs[points] for points in range(5)])
        line += f", Elo {found.elo:+.0f} +/- {found.error:.0f}"
    print(f"{line}, {plies / scores.total():.0f} plies a game")


if __name__ == "__main__":
    main()
