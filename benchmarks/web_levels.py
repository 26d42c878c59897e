"""Plays each level of `henka play` against the one below it, and the first against a model of a beginner.

python -m benchmarks.web_levels --variant bario --games 20
"""

import argparse
import contextlib
import random
from collections.abc import Callable
from functools import partial
from typing import Any

from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.web.thinking.engines import Henka
from henka.adapters.web.thinking.levels import LEVELS, Level
from henka.adapters.web.thinking.search import choose_move
from henka.engine import VARIANTS, Board, Limits, Move

MOST_PLIES = 400
WORTH = {"P": 1, "L": 3, "N": 3, "S": 5, "G": 5, "B": 8, "R": 10}
Player = Callable[[Board], str | None]


def beginner(dice: random.Random, board: Board) -> str:
    """Sees a win in one, takes the best piece on offer, and avoids a square where the moved piece can be taken."""
    pieces = board.piece_map()

    def appeal(move: Move) -> float:
        victim, mover = pieces.get(move.to_square), pieces.get(move.from_square or "")
        gain = WORTH.get(victim.kind[-1], 5) * (-1 if victim.side == board.turn else 1) if victim else 0
        board.push(move)
        if outcome := board.outcome():
            gain = -100 if outcome.winner == board.turn else 100
        elif any(reply.to_square == move.to_square for reply in board.legal_moves):
            gain -= WORTH.get(mover.kind[-1] if mover else str(move.drop), 5)
        board.pop()
        return gain + move.promotion + dice.random() / 2

    return max(board.legal_moves, key=appeal).usi()


def henka(engine: Henka, level: Level, board: Board) -> str | None:
    """None is a declaration."""
    answer: dict[str, Any] = {}
    choose_move(engine.run, board, level, Limits(movetime=level.milliseconds), answer.update, lambda: False)
    return answer["move"]["usi"] if "move" in answer else None


def winner_of_game(variant: str, players: list[Player]) -> int | None:
    board = Board(variant)
    while not (outcome := board.outcome()) and board.ply() < MOST_PLIES:
        move = players[board.turn](board)
        if move is None:
            return board.turn
        board.push(move)
    return outcome.winner if outcome else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", choices=VARIANTS, default="bario")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--levels", type=int, nargs="+", default=[1, 2, 3, 4, 5], help="6 takes minutes a game")
    arguments = parser.parse_args()
    dice = random.Random(1)
    with (
        Supervisor() as supervisor,
        contextlib.closing(Henka(supervisor)) as one,
        contextlib.closing(Henka(supervisor)) as other,
    ):
        names = ["a modelled beginner", *(level.name for level in LEVELS)]
        for number in arguments.levels:
            upper = partial(henka, one, LEVELS[number - 1])
            lower = partial(henka, other, LEVELS[number - 2]) if number > 1 else partial(beginner, dice)
            wins = losses = 0
            for game in range(arguments.games):
                winner = winner_of_game(arguments.variant, [lower, upper] if game % 2 else [upper, lower])
                wins += winner == game % 2
                losses += winner == 1 - game % 2
            draws = arguments.games - wins - losses
            print(f"{names[number]} against {names[number - 1]}: +{wins} -{losses} ={draws}", flush=True)


if __name__ == "__main__":
    main()
