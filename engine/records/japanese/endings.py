"""The words with which KIF and CSA end a game. Most say how it went for the side to move."""

from enum import Enum

from ...pieces import Side
from ..losses import Lose
from ..record import DRAW, UNFINISHED, WINS, Ending


class Verdict(Enum):
    WON = 1
    LOST = 2
    DRAWN = 3
    OPEN = 4

    def result(self, mover: Side) -> str:
        if self in (WON, LOST):
            return WINS[mover if self is WON else mover.opponent]
        return DRAW if self is DRAWN else UNFINISHED


WON, LOST, DRAWN, OPEN = Verdict
Words = dict[str, tuple[Verdict, str]]

KIF_ENDINGS: Words = {
    "中断": (OPEN, ""),
    "投了": (LOST, "resignation"),
    "持将棋": (DRAWN, "impasse"),
    "千日手": (DRAWN, "repetition"),
    "切れ負け": (LOST, "time"),
    "反則勝ち": (WON, "illegal-move"),
    "反則負け": (LOST, "illegal-move"),
    "入玉勝ち": (WON, "declaration"),
    "不戦勝": (WON, "default"),
    "不戦敗": (LOST, "default"),
    "不詰": (OPEN, "no-mate"),
    "詰み": (LOST, "checkmate"),
    "封じ手": (OPEN, "adjourned"),
}
# These are in use, but not in the specification, so they are only read.
OTHER_KIF_ENDINGS: Words = {
    "時間切れ": (LOST, "time"),
    "タイムアップ": (LOST, "time"),
    "Time-up": (LOST, "time"),
    "反則": (WON, "illegal-move"),
    "入玉宣言": (WON, "declaration"),
    "宣言勝ち": (WON, "declaration"),
    "最大手数": (DRAWN, "max-plies"),
    "引き分け": (DRAWN, ""),
    "接続切れ": (LOST, "crash"),
    "トライ": (LOST, "try"),
    "詰": (LOST, "checkmate"),
    "待った": (OPEN, ""),
    "エラー": (OPEN, "error"),
}
CSA_ENDINGS: Words = {
    "CHUDAN": (OPEN, ""),
    "TORYO": (LOST, "resignation"),
    "JISHOGI": (DRAWN, "impasse"),
    "SENNICHITE": (DRAWN, "repetition"),
    "TIME_UP": (LOST, "time"),
    "ILLEGAL_MOVE": (LOST, "illegal-move"),
    "KACHI": (WON, "declaration"),
    "HIKIWAKE": (DRAWN, ""),
    "MAX_MOVES": (DRAWN, "max-plies"),
    "TSUMI": (LOST, "checkmate"),
    "FUZUMI": (OPEN, "no-mate"),
    "ERROR": (OPEN, "error"),
    "MATTA": (OPEN, ""),
}
_NEAREST_REASONS = {"perpetual-check": "illegal-move", "false-declaration": "illegal-move", "no-moves": "checkmate"}


def choose_word(words: Words, ending: Ending, mover: Side, lose: Lose) -> tuple[str, str]:
    """Return the nearest word, if any has this result, and the ending's comment with what that word leaves out."""
    fitting = {
        reason: word for word, (verdict, reason) in reversed(words.items()) if verdict.result(mover) == ending.result
    }
    if ending.reason in fitting:
        return fitting[ending.reason], ending.comment
    choices = (_NEAREST_REASONS.get(ending.reason), "", "resignation", "impasse")
    word = next((fitting[reason] for reason in choices if reason in fitting), "")
    # A reader sees a perpetual check on the board.
    if ending.reason in ("", "perpetual-check"):
        return word, ending.comment
    lose(f"the ending '{ending.reason}' but as a comment")
    return word, ": ".join(filter(None, [ending.reason, ending.comment]))
