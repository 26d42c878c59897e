"""Bario Shogi: shogi with blanks, piles and resets."""

from collections.abc import Mapping

from ...board import Board
from ...core.constants import BARIO, SECOND_SIDE
from ...errors import InvalidPositionError
from ...moves import Move
from ...notation import Setup, refuse_extra
from ...pieces import Piece, Side, player_name
from ...variant import PieceGuide, Step, Variant, XboardSetup
from ..shogi.core.constants import BLANK
from ..shogi.notation import HAND_ORDER, parse_tally, parse_up_to_piles, write_tally
from ..shogi.validation import PIECE_NAMES, check_placement, check_set, count_pieces
from ..shogi.variant import VARIANT as SHOGI, Shogi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...diagrams.look import Look

_START_BOARD = "uuuukuuuu/1u5u1/ppppppppp/9/9/9/PPPPPPPPP/1U5U1/UUUUKUUUU"
_FULL_PILES = "RB2G2S2N2Lrb2g2s2n2l"
_TILES = "RBGSNL"
_MOST_BLANKS = 20


class Bario(Shogi):
    name = "bario"
    title = "Bario Shogi"
    number = BARIO
    start = f"{_START_BOARD} b - 1 {_FULL_PILES}"
    piece_names: Mapping[str, str] = PIECE_NAMES | {"U": "blank"}
    bench_positions = (
        "startpos",
        "u1u1kuuuu/sus4u1/ppppppppp/9/9/9/PPPPPPPPP/1UB4US/UUU1KU1RU w - 1 2GS2N2Lrb2g2n2l",
        "un2k2n1/s+N+B2l3/p1s2pp1r/n1ppp4/8p/1gP3PP1/GP1PPP1RP/1GL2K2S/1U1B1S3 b G3P 1 Ll",
        "2s1k2g1/+Bs4ru1/p1plg2gp/1B1p1p3/P5l2/4U2PU/1SPnPLp1P/9/3K3G1 w 2PUnl5p 1 rs2n",
        "s1r3u1u/lsb1klg1g/1pp1ppppp/p2p5/8P/P1N6/1PPPPPPPR/S1LG1L1S1/U3KBG2 w - 1 N2n",
    )
    bench_depth = 11

    hand_kinds = HAND_ORDER
    pile_kinds = _TILES
    handicaps: Mapping[str, str] = {}
    is_usi_default = False
    unscaled_lead = 1190
    draw_chance = 0.01
    xboard = XboardSetup(
        letters="PNBRLSU..G.++++++K",
        parent="bughouse",
        files=9,
        start=f"{_START_BOARD} w 0 1",
        moves={"P": "fW", "L": "fR", "N": "ffN", "S": "FfW", "G": "WfF"}
        | {f"+{kind}": "WfF" for kind in "PLNS"}
        | {"+B": "BW", "+R": "RF", "U": "QffN"},
    )

    def _parse(self, fields: list[str]) -> Setup:
        setup, rest = parse_up_to_piles(self.name, fields)
        if not rest and fields[0].partition("[")[0] != _START_BOARD:
            raise InvalidPositionError(
                "the piles field is missing: a Bario position ends with it (- if both are empty)"
            )
        piles = parse_tally(rest[0] if rest else _FULL_PILES, "piles", _TILES)
        refuse_extra(rest[1:])
        return Setup(setup.board, setup.side, setup.hands, piles, setup.ply)

    def _validate(self, setup: Setup) -> None:
        check_set(setup)
        in_play = count_pieces(setup.board, setup.hands)
        blanks = sum(in_play.values()) - in_play["P"]
        if blanks > _MOST_BLANKS:
            raise InvalidPositionError(
                f"too many blanks: {blanks} with those under doubles, and a set has {_MOST_BLANKS}"
            )

    def _explain_refusal(self, setup: Setup) -> None:
        check_placement(setup)
        on_board = count_pieces(setup.board)
        for side in Side:
            if side * SECOND_SIDE + BLANK not in setup.board and any(on_board[tile] for tile in _TILES):
                raise InvalidPositionError(f"a double is on the board while {player_name(side)} has no blank there")

    def fen(self, setup: Setup) -> str:
        return f"{super().fen(setup)} {write_tally(setup.piles)}"

    def sfen(self, setup: Setup) -> str:
        return f"{super().sfen(setup)} {write_tally(setup.piles)}"

    def resembles(self, position: str) -> bool:
        return Variant.resembles(self, position) and "u" in position.lower()

    def diagram(self, setup: Setup) -> list[str]:
        return [*super().diagram(setup), self._both_sides("Piles", setup.piles)]

    def look(self, *, kanji: bool) -> "Look":
        from .look import BarioLook

        return BarioLook(kanji=kanji)

    def causes_reset(self, board: Board, move: Move) -> bool:
        before = board._game.board()
        board.push(move)
        after = board._game.board()
        board.pop()
        return move.drop != "U" and any(
            new % SECOND_SIDE == BLANK and old != new for old, new in zip(before, after, strict=True)
        )

    def checking_tiles(self, board: Board, checker: str) -> list[str]:
        """Each tile is tried in a position of that blank and the king alone."""
        blank = Piece(board.turn.opponent, "U")
        if board.piece_at(checker) != blank:
            return []
        alone = {square: piece for square, piece in board.piece_map().items() if piece == (board.turn, "K")}

        def checks_as(tile: str) -> bool:
            piles = [{tile: int(side == blank.side)} for side in Side]
            return Board(self.name, self.compose(alone | {checker: blank}, board.turn, piles=piles)).is_check()

        return list(filter(checks_as, board.pile(blank.side)))

    def piece_guide(self) -> PieceGuide:
        """A double moves as in shogi, and a blank as its tiles do."""
        return SHOGI.piece_guide()

    def move_classes(self) -> list[tuple[Step | None, str]]:
        defining = [(direction, tile) for tile in _TILES for direction in self.directions(tile)]
        return [*super().move_classes(), *defining]


VARIANT = Bario()
