"""MORE10."""

from collections import Counter
from collections.abc import Callable, Mapping

from ...board import Board
from ...core.constants import MORE10, SIDE_SHIFT
from ...errors import InvalidPositionError
from ...notation import Setup
from ...pieces import Geometry, Piece, Side, player_name
from ...searching.deepening import TablebasePlayer
from ...variant import PieceGuide, Variant, XboardSetup
from .core.constants import MAX_ARMY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...diagrams.look import Look
    from ...searching.skill import Skill
    from .tablebase import Tablebase

_STEPS = "fFsW"


class More10(Variant):
    name = "more10"
    title = "MORE10"
    number = MORE10
    geometry = Geometry(["U", "D", "T", "K"], [[2 * rank, 2 * rank + 1] for rank in reversed(range(5))])
    start = "dk/ut/2/TU/KD w - - 0 1"
    piece_names: Mapping[str, str] = {"U": "Uno", "D": "Dos", "T": "Tres", "K": "King"}
    bench_positions = (
        "startpos",
        "dk/ut/1T/T1/KD b - - 0 1",
        "tk/u1/Tu/U1/UK w - - 0 1",
        "1u/TT/dD/uU/k1 b - - 0 1",
        "Tu/2/Dt/u1/uK w - - 0 1",
    )
    bench_depth = 10

    new_kinds = "UDTK"
    # Padded to five files, because XBoard sizes its squares by the board's width.
    xboard = XboardSetup(
        letters=".UD.TK",
        parent="fairy",
        files=5,
        start="dk***/ut***/2***/TU***/KD*** w - - 0 1",
        moves={"U": f"{_STEPS}vW", "D": f"{_STEPS}bWvD", "T": f"{_STEPS}bWbDvH", "K": "K"},
    )

    max_plies = 0
    opening_plies = 4
    has_tablebase = True

    def _validate(self, setup: Setup) -> None:
        counts = Counter(Side(piece >> SIDE_SHIFT) for piece in setup.board if piece)
        if not counts:
            raise InvalidPositionError("the board is empty")
        for side, count in counts.items():
            if count > MAX_ARMY:
                raise InvalidPositionError(
                    f"too many pieces: {player_name(side)} has {count}, and a side has at most {MAX_ARMY}"
                )

    def look(self, *, kanji: bool) -> "Look":
        from .look import More10Look

        return More10Look(kanji=kanji)

    def piece_guide(self) -> PieceGuide:
        capture = self.geometry.squares["a3"], self.geometry.squares["b3"]

        def takes(kind: str, victim: str) -> bool:
            return capture in self._paths({"a3": Piece(Side.FIRST, kind), "b3": Piece(Side.SECOND, victim)}, "a3")

        captures = {kind: [victim for victim in self.piece_names if takes(kind, victim)] for kind in self.piece_names}
        return super().piece_guide()._replace(captures=captures)

    def _guide_origins(self) -> list[str]:
        return ["a1", "b1", "a4", "b4"]

    def _paths(self, pieces: Mapping[str, Piece], origin: str) -> set[tuple[int, int]]:
        # The game is over without an enemy.
        return super()._paths({"a5": Piece(Side.SECOND, "U"), **pieces}, origin)

    def skill(self, level: int) -> "Skill":
        from .skills import SKILLS

        return SKILLS[level]

    def tablebase(self) -> "Tablebase":
        from .tablebase import Tablebase

        return Tablebase()

    def tablebase_player(self, folder: str) -> TablebasePlayer:
        from .tablebase.player import More10Player

        return More10Player(folder)

    def open_position_test(self) -> Callable[[Board], bool]:
        tablebase = self.tablebase()
        tablebase.check()
        return tablebase.is_open


VARIANT = More10()
