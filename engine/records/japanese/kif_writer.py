"""Writes KIF and KI2."""

import functools

from ...pieces import Side
from ..composed import AnyBoard, open_board
from ..losses import Lose, comment_lines, lose_all_but, one_line
from ..record import Line, Record, forks_of
from ..scores import to_japanese
from .closing import Closing, close
from .diagram import KINDS, NUMERALS, ROWS, WIDE_DIGITS
from .endings import KIF_ENDINGS
from .handicaps import EVEN_GAME, LITTLE_KNOWN, STARTS
from .headers import KIF_TAGS, headers_of
from .kif_reader import KEY, STRUCTURAL_KEY
from .notation import ki2_move, kif_move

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
        # For each move that leads to the board: where it went, and its player's seconds so far.
        self._targets = [""]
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
        board, targets = self._board, self._targets
        self._write_comment(line.comment)
        endings = KIF_ENDINGS if self._is_numbered else _KI2_ENDINGS
        closing = close(line, board.turn, endings, self._lose, has_times=self._is_numbered)
        for ply in closing.plies:
            # KI2 gets a line for each move, since cshogi misreads more.
            words = (kif_move if self._is_numbered else ki2_move)(board, ply.move, targets[-1])
            board.push(ply.move)
            self._write_entry(words, ply.time, bool(ply.variations))
            targets.append(ply.move[2:4])
            if ply.comment:
                self._write_comment(to_japanese(ply.comment, board.turn.opponent))
        forks = forks_of(line)[: len(closing.plies) + 1]
        first_fork = next((index for index, fork in enumerate(forks) if fork.variations), len(forks))
        is_main = line is self._record
        self._write_ending(line, closing, precedes_variations=is_main and first_fork < len(forks))
        for index in reversed(range(first_fork if is_main else 0, len(forks))):
            self._totals.pop()
            if index < len(closing.plies):
                board.pop()
                targets.pop()
            for variation in forks[index].variations:
                self._lines += ["", f"変化：{len(targets)}手"]
                self._write_line(variation)

    def _write_entry(self, words: str, time: int | None, forks: bool) -> None:
        seconds = (time + 500) // 1000 if time else 0
        self._totals.append(self._totals[-2] + seconds)
        if not self._is_numbered:
            self._lines.append(words)
            return
        if time is not None:
            if time % 1000:
                self._lose("fractions of a second")
            words = f"{_padded(words)}({_minutes(seconds)}/{_hours(self._totals[-1])})"
        self._lines.append(f"{len(self._targets):4} {words}{'+' if forks else ''}")

    def _write_ending(self, line: Line, closing: Closing, precedes_variations: bool) -> None:
        ending, (plies, word, comment) = line.ending, closing
        winner = ending.winner or Side.FIRST
        summary = (_SUMMARIES_BEFORE_VARIATIONS if precedes_variations else _SUMMARIES).get(word, word)
        summary = summary.format(winner=self._sides[winner], loser=self._sides[winner.opponent])
        summary = f"まで{len(self._targets) - 1}手で{summary}"
        if self._is_numbered:
            self._write_entry(word, ending.time, bool(forks_of(line)[len(plies)].variations))
            self._write_comment(comment)
            self._lines.append(summary)
        else:
            self._totals.append(0)
            self._lines.append(summary)
            self._write_comment(comment)

    def _write_comment(self, comment: str) -> None:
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
    return "　".join(_CELL_NAMES[kind] + counts[count] for kind, count in board.hand(side).items()) or "なし"
