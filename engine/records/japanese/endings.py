"""The words with which KIF and CSA end a game. Most say how it went for the side to move."""

from enum import Enum

from ...pieces import Side
from ..record import DRAW, UNFINISHED, WINS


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
    "勝ち宣言": (WON, "declaration"),
    "最大手数": (DRAWN, "max-plies"),
    "最大手数超過": (DRAWN, "max-plies"),
    "王手連続千日手": (WON, "perpetual-check"),
    "連続王手の千日手": (WON, "perpetual-check"),
    "引き分け": (DRAWN, ""),
    "引分け": (DRAWN, ""),
    "引分": (DRAWN, ""),
    "時間切れ負け": (LOST, "time"),
    "接続切れ": (LOST, "crash"),
    "トライ": (LOST, "try"),
    "詰": (LOST, "checkmate"),
    "待った": (OPEN, ""),
    "エラー": (OPEN, "error"),
}
# These name a deed of the side that has just moved.
DEEDS_OF_THE_LAST_MOVER = ("反則", "王手連続千日手", "連続王手の千日手", "トライ")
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
# 81Dojo and lishogi end some games with a comment alone.
_SITE_ENDINGS: Words = {
    "時間切れにて終局": (LOST, "time"),
    "反則手にて終局": (WON, "illegal-move"),
    "接続切れにて終局": (LOST, "crash"),
    "The game is a draw.": (DRAWN, ""),
    "Game was adjourned.": (OPEN, "adjourned"),
}
_NAMED_ENDINGS = {"wins.": (WON, ""), "wins by try rule.": (WON, "try"), "resigns.": (LOST, "resignation")}


def ending_in_comment(text: str, mover: Side) -> tuple[str, str] | None:
    """Return the result and the reason, if this is a site's last word on a game."""
    name, _, deed = text.lower().partition(" ")
    if name in ("sente", "gote") and deed in _NAMED_ENDINGS:
        verdict, reason = _NAMED_ENDINGS[deed]
        return verdict.result(Side(name == "gote")), reason
    if text in _SITE_ENDINGS:
        verdict, reason = _SITE_ENDINGS[text]
        return verdict.result(mover), reason
    return None
