"""The Universal Chess Interface."""

from henka.engine import Analysis, Move

from .base import Dialect


class Uci(Dialect):
    name = "uci"
    no_move = "(none)"
    clock_prefixes = ("w", "b")
    declares = False
    reports_result = True
    solves_mating_problems = False

    def move(self, move: Move) -> str:
        return move.uci()

    def score(self, analysis: Analysis) -> str:
        score = analysis.score
        if score.mate is not None:
            return f"mate {plies_to_moves(score.mate)}"
        # Managers read a zero score with a one-move line as a game that is already drawn.
        return "cp 1" if score.cp == 0 and len(analysis.pv) == 1 else f"cp {score.cp}"


def plies_to_moves(plies: int) -> int:
    moves = (abs(plies) + 1) // 2
    return moves if plies > 0 else -moves


DIALECT = Uci()
