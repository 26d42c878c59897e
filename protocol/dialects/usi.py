"""The Universal Shogi Interface."""

from henka.engine import Analysis, Move

from ..options import Option
from .base import Dialect


class Usi(Dialect):
    name = "usi"
    no_move = "resign"
    clock_prefixes = ("b", "w")
    declares = True
    reports_result = False
    solves_mating_problems = True
    prepays_increment = True
    file_type = "filename"

    def move(self, move: Move) -> str:
        return move.usi()

    def score(self, analysis: Analysis) -> str:
        score = analysis.score
        # GUIs read the side that wins from the sign alone.
        return f"cp {score.cp}" if score.mate is None else f"mate {score.mate or '-0'}"

    def option_name(self, option: Option) -> str:
        return option.usi_name or option.name


DIALECT = Usi()
