"""Standard shogi."""

import math
from collections.abc import Mapping

from ...core import Game
from ...core.constants import SECOND_SIDE, SHOGI
from ...errors import InvalidPositionError
from ...mate import MateRequest, MateResult
from ...notation import Setup, refuse_extra, write_fen_tail
from ...variant import Step, Variant
from .notation import GEOMETRY, HAND_ORDER, parse_up_to_piles, write_board, write_bracketed_hands, write_tally
from .validation import PIECE_NAMES, check_placement, check_set, count_pieces, missing_points

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...diagrams.look import Look

# The second player gives the handicap from its two far ranks, and moves first.
_HANDICAP_RANKS = {
    "lance": "lnsgkgsn1/1r5b1",
    "right-lance": "1nsgkgsnl/1r5b1",
    "bishop": "lnsgkgsnl/1r7",
    "rook": "lnsgkgsnl/7b1",
    "rook-lance": "lnsgkgsn1/7b1",
    "2-piece": "lnsgkgsnl/9",
    "3-piece": "lnsgkgsn1/9",
    "4-piece": "1nsgkgsn1/9",
    "5-piece": "2sgkgsn1/9",
    "left-5-piece": "1nsgkgs2/9",
    "6-piece": "2sgkgs2/9",
    "left-7-piece": "2sgkg3/9",
    "right-7-piece": "3gkgs2/9",
    "8-piece": "3gkg3/9",
    "10-piece": "4k4/9",
}
_NEAR_RANKS = "ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL"


class Shogi(Variant):
    name = "shogi"
    title = "Shogi"
    number = SHOGI
    geometry = GEOMETRY
    start = f"lnsgkgsnl/1r5b1/{_NEAR_RANKS} b - 1"
    piece_names: Mapping[str, str] = PIECE_NAMES
    bench_positions: tuple[str, ...] = (
        "startpos",
        "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1",
        "8l/1l+R2P3/p2pBG1pp/kps1p4/Nn1P2G2/P1P1P2PP/1PS6/1KSG3+r1/LN2+p3L w Sbgn3p 124",
        "ln1g3nl/1r1sgk1b1/p1pp1sppp/1p2pp3/9/2PPP4/PPSG1PPPP/1B3S1R1/LN1GK2NL b - 19",
        "ln1g3nl/1ks1gr3/1ppp1sbpp/p3ppp2/7P1/P1P1P1P2/1P1PSP2P/1BK1GS1R1/LN1G3NL b - 29",
    )
    bench_depth = 12

    side_names = ("Sente", "Gote")
    hand_kinds = "RBGSNLP"
    # A tile or a blank is read, so that a Bario move is refused as illegal rather than as nonsense.
    new_kinds = "RBGSNL"
    _droppable = HAND_ORDER
    has_promotion = True
    handicaps: Mapping[str, str] = {name: f"{ranks}/{_NEAR_RANKS} w - 1" for name, ranks in _HANDICAP_RANKS.items()}
    repetition_limit = 4
    has_sfen = True
    is_usi_default = True
    unscaled_lead = 1020
    draw_chance = 0.01
    has_network = True
    has_mate_solver = True

    def _parse(self, fields: list[str]) -> Setup:
        setup, rest = parse_up_to_piles(self.name, fields)
        refuse_extra(rest)
        return setup

    def _validate(self, setup: Setup) -> None:
        check_set(setup)

    def _explain_refusal(self, setup: Setup) -> None:
        check_placement(setup)
        if count_pieces(setup.board, setup.hands)["U"]:
            raise InvalidPositionError("shogi has no blanks (U): is this a Bario position?")

    def fen(self, setup: Setup) -> str:
        return f"{write_board(setup.board)}{write_bracketed_hands(setup.hands)} {write_fen_tail(setup)}"

    def sfen(self, setup: Setup) -> str:
        return f"{write_board(setup.board)} {'bw'[setup.side]} {write_tally(setup.hands)} {setup.ply + 1}"

    def resembles(self, position: str) -> bool:
        return super().resembles(position) and "u" not in position.lower()

    def diagram(self, setup: Setup) -> list[str]:
        """USI's coordinates stand above and to the right."""
        *rows, below = super().diagram(setup)
        labelled = [f"{row}   {rank}" for row, rank in zip(rows, self.ranks, strict=True)]
        above = "  " + "".join(f"{file:>3}" for file in self.files)
        return [above, *labelled, below, self._both_sides("Hands", setup.hands)]

    def look(self, *, kanji: bool) -> "Look":
        from .look import ShogiLook

        return ShogiLook(kanji=kanji)

    def _both_sides(self, title: str, tally: bytes) -> str:
        nothing = bytes(SECOND_SIDE)
        first, second = write_tally(tally[:SECOND_SIDE] + nothing), write_tally(nothing + tally[SECOND_SIDE:])
        return f"{title}: Sente {first}, Gote {second}"

    def _declaration_bonuses(self, game: Game, rule: str) -> tuple[int, int]:
        # The 24-point rule takes 31 points, where the other takes 28 and 27.
        first, second = (-3, -4) if "24" in rule else (0, 0)
        if rule.endswith("H"):
            second += missing_points(Setup(game.board(), game.side(), *game.tallies(), ply=0))
        return first, second

    def repetition_reason(self, is_draw: bool) -> str:
        return "repetition" if is_draw else "perpetual-check"

    def _guide_origins(self) -> list[str]:
        return ["5e"]

    def direction(self, step: Step) -> Step:
        """Only the nearest piece on a line can arrive."""
        distance = math.gcd(*step)
        return step[0] // distance, step[1] // distance

    def move_classes(self) -> list[tuple[Step | None, str]]:
        directions = self.directions(PIECE_NAMES)
        drops = [(None, kind) for kind in self.hand_kinds]
        return [*((direction, suffix) for suffix in ("", "+") for direction in directions), *drops]

    def solve_mate(self, request: MateRequest) -> MateResult:
        from .tsume.solver import solve_mating_problem

        return solve_mating_problem(request)


VARIANT = Shogi()
