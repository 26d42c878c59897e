"""The Universal Shogi Interface."""

from collections.abc import Mapping
from typing import ClassVar

from henka.adapters.common.text import excerpt
from henka.adapters.engines.replies import RESIGN
from henka.engine import Board, Move
from henka.engine.variant import get_variant

from .uci import Uci


class Usi(Uci):
    name = "usi"
    title = "USI"
    greeting = ("usi",)
    greeting_end = "usiok"
    no_move = (RESIGN,)
    implied_options: ClassVar[Mapping[str, str]] = {"hash": "USI_Hash", "ponder": "USI_Ponder"}
    has_byoyomi = True
    has_declaration = True
    solves_mating_problems = True
    tells_result = True
    prepays_increment = True
    board_word = "sfen"
    clock_prefixes = ("b", "w")
    option_kinds = (*Uci.option_kinds, "filename")
    score_form = r"cp [-+]?\d+|mate (?:[-+]?\d+|[-+])"

    def spell_move(self, move: Move) -> str:
        return move.usi()

    def spell_board(self, board: Board) -> str:
        return board.sfen()

    def shortcomings(self) -> list[str]:
        spaced = ", ".join(name for name in self.option_types if " " in name)
        return super().shortcomings() + [f"USI allows no space in an option's name: {excerpt(spaced)}"] * bool(spaced)

    @classmethod
    def implies(cls, variant: str) -> bool:
        return get_variant(variant).is_usi_default

    def game_over(self, side: int, winner: int | None) -> list[str]:
        return [f"gameover {'draw' if winner is None else 'win' if winner == side else 'lose'}"]

    def _mate_plies(self, distance: int, is_losing: bool) -> int:
        return distance
