"""Writes KIF and KI2."""

import functools

from ...pieces import Side
from ..composed import AnyBoard, open_board
from ..losses import Lose, comment_lines, lose_all_but, one_line
from ..record import Ending, Line, Record, noted_plies, times_of
from ..scores import to_japanese
from .closing import Closing, close
from .diagram import KINDS, NUMERALS, ROWS, WIDE_DIGITS
from .endings import KIF_ENDINGS
from .handicaps import EVEN_GAME, LITTLE_KNOWN, STARTS
from .headers import KIF_TAGS, headers_of
from .kif_reader import KEY, STRUCTURAL_KEY
from .spelling import play_and_spell

_HELD = ("players", "tags", "variations", "comments")
_START_NAMES = {sfen: name for name, sfen in STARTS.items()}
_CELL_NAMES = {kind: name for name, kind in reversed(KINDS.items()) if len(name) == 1}
_BORDER = f"+{'-' * 27}+"
_MOVE_WIDTH = 13
# cshogi knows a winner only by these last lines, and so does ShogiHome in KI2, which has no numbered word to add more.
_SUMMARIES = dict.fromkeys(("投了", "詰み", "切れ負け", "不戦勝", "不戦敗"), "{winner}の勝ち") | {
    "反則勝ち": "{winner}の反則勝ち",
    "反則負け": "{loser}の反則負け",
    "入玉勝ち": "{winner}の入玉勝ち",
}
_KI2_ENDINGS = {word: KIF_ENDINGS[word] for word in KIF_ENDINGS if word not in ("詰み", "切れ負け", "不戦勝", "不戦敗")}
# cshogi runs on into the variations unless the summary begins with a result or 中断.
_SUMMARIES_BEFORE_VARIATIONS = _SUMMARIES | {"不詰": "中断（不詰）", "封じ手": "中断（封じ手）"}


def write_kif(record: Record, lose: Lose) -> str:
    lose_all_but((*_HELD, "move times"), record, lose)
    return _Writer(record, lose, is_numbered=True).text()


def write_ki2(record: Record, lose: Lose) -> str:
    lose_all_but(_HELD, record, lose)
    return _Writer(record, lose, is_numbered=False).text()


class _Writer:
    def __init__(self, record: Record, lose: Lose, is_numbered: bool) -> None:
        self._record, self._lose, self._is_numbered = record, lose, is_numbered
        self._board, start = open_board(record.variant, record.start)
        self._start_name = _START_NAMES.get(start)
        self._sides = ("先手", "後手") if self._start_name in (None, EVEN_GAME) else ("下手", "上手")
        self._lines: list[str] = []
        # The moves that lead to the board, after a blank, and in KIF each one's player's seconds so far.
        self._path = [""]
        self._totals = [0, 0]

    def text(self) -> str:
        self._write_heading()
        self._write_line(self._record)
        return "\n".join(self._lines) + "\n"

    def _write_heading(self) -> None:
        record, lines = self._record, self._lines
        lines.append(f"#{'KIF' if self._is_numbered else 'KI2'} version=2.0 encoding=UTF-8")
        for key, value in headers_of(record.tags, KIF_TAGS).items():
            if KEY.fullmatch(key) and key.isprintable() and not STRUCTURAL_KEY.fullmatch(key.strip()):
                lines.append(f"{key}：{one_line(value, self._lose)}")
            else:
                self._lose(f"a tag named {key!r}")
        lines.append(f"手合割：{self._start_name or 'その他'}")
        if self._start_name in (None, *LITTLE_KNOWN):
            lines += _diagram(self._board, self._sides)
        for side, name in zip(self._sides, (record.first, record.second), strict=True):
            lines.append(f"{side}：{one_line(name, self._lose)}")
        lines.append("手数----指手---------消費時間--" if self._is_numbered else "")

    def _write_line(self, line: Line) -> None:
        """Write a line and then its variations, the latest first, and leave the board as it was."""
        board = self._board
        self._write_comment(line.comment)
        endings = KIF_ENDINGS if self._is_numbered else _KI2_ENDINGS
        closing = close(line, board.turn, endings, self._lose, has_times=self._is_numbered)
        mover, moves, noted = board.turn, closing.moves, noted_plies(line)
        # By the number of moves before them. The ending stands in the place of a move that has become its comment.
        forks = {index: ply.variations for index, ply in noted.items() if ply.variations}
        forks |= {len(moves): line.ending.variations} if line.ending.variations else {}
        spelled = play_and_spell(board, moves, self._path[-1][2:4], with_origin=self._is_numbered)
        if self._is_numbered:
            timed = enumerate(zip(spelled, times_of(line), strict=False))
            spelled = [self._entry(words, time, index in forks) for index, (words, time) in timed]
        for index, ply in noted.items():
            if ply.comment and index < len(moves):
                comment = to_japanese(ply.comment, mover.opponent if index % 2 else mover)
                spelled[index] = "\n*".join([spelled[index], *comment_lines(comment, self._lose)])
        self._lines += spelled  # KI2 gets a line for each move, since cshogi misreads more
        self._path += moves
        is_main = line is self._record
        self._write_ending(line.ending, closing, len(moves) in forks, precedes_variations=is_main and bool(forks))
        for index in reversed(range(min(forks, default=len(moves)) if is_main else 0, len(moves) + 1)):
            if index < len(moves):
                board.pop()
                self._path.pop()
            del self._totals[len(self._path) + 1 :]
            for variation in forks.get(index, ()):
                self._lines += ["", f"変化：{len(self._path)}手"]
                self._write_line(variation)

    def _entry(self, words: str, time: int | None, forks: bool) -> str:
        seconds = int(time + 500) // 1000 if time else 0
        self._totals.append(self._totals[-2] + seconds)
        if time is not None:
            if time % 1000:
                self._lose("fractions of a second")
            words = f"{_padded(words)}({_minutes(seconds)}/{_hours(self._totals[-1])})"
        return f"{len(self._totals) - 2:4} {words}{'+' if forks else ''}"

    def _write_ending(self, ending: Ending, closing: Closing, forks: bool, precedes_variations: bool) -> None:
        _, word, comment = closing
        winner = ending.winner or Side.FIRST
        summary = (_SUMMARIES_BEFORE_VARIATIONS if precedes_variations else _SUMMARIES).get(word, word)
        summary = summary.format(winner=self._sides[winner], loser=self._sides[winner.opponent])
        summary = f"まで{len(self._path) - 1}手で{summary}"
        if self._is_numbered:
            self._lines.append(self._entry(word, ending.time, forks))
            self._write_comment(comment)
            self._lines.append(summary)
        else:
            self._lines.append(summary)
            self._write_comment(comment)

    def _write_comment(self, comment: str) -> None:
        if comment:
            self._lines += [f"*{line}" for line in comment_lines(comment, self._lose)]


@functools.lru_cache(maxsize=1 << 15)
def _padded(words: str) -> str:
    return words + " " * max(1, _MOVE_WIDTH - len(words.encode("cp932")))


@functools.lru_cache(maxsize=1 << 12)
def _minutes(seconds: int) -> str:
    return f"{seconds // 60:2}:{seconds % 60:02}"


@functools.lru_cache(maxsize=1 << 15)
def _hours(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _diagram(board: AnyBoard, sides: tuple[str, str]) -> list[str]:
    rows = []
    for numeral, squares in zip(NUMERALS, ROWS, strict=True):
        pieces = map(board.piece_at, squares)
        cells = "".join(" v"[piece.side] + _CELL_NAMES[piece.kind] if piece else " ・" for piece in pieces)
        rows.append(f"|{cells}|{numeral}")
    return [
        f"{sides[1]}の持駒：{_hand(board, Side.SECOND)}",
        "  " + " ".join(reversed(WIDE_DIGITS)),
        _BORDER,
        *rows,
        _BORDER,
        f"{sides[0]}の持駒：{_hand(board, Side.FIRST)}",
        *([f"手数＝{board.ply()}"] if board.ply() else []),
        *([f"{sides[1]}番"] if board.turn else []),
    ]


def _hand(board: AnyBoard, side: Side) -> str:
    counts = ["", "", *NUMERALS[1:], "十", *("十" + numeral for numeral in NUMERALS)]
    return "　".join(_CELL_NAMES[kind] + counts[held] for kind, held in board.hand(side).items()) or "なし"
