"""The names that KIF gives to first positions."""

import re

from ...variant import get_variant
from ..movement import SHOGI

EVEN_GAME = "平手"
_SPECIFIED = {
    "香落ち": "lance", "右香落ち": "right-lance", "角落ち": "bishop", "飛車落ち": "rook", "飛香落ち": "rook-lance",
    "二枚落ち": "2-piece", "三枚落ち": "3-piece", "四枚落ち": "4-piece", "五枚落ち": "5-piece",
    "左五枚落ち": "left-5-piece", "六枚落ち": "6-piece", "左七枚落ち": "left-7-piece", "右七枚落ち": "right-7-piece",
    "八枚落ち": "8-piece", "十枚落ち": "10-piece",
}  # fmt: skip
STARTS = {EVEN_GAME: get_variant(SHOGI).start} | {
    name: get_variant(SHOGI).handicaps[ours] for name, ours in _SPECIFIED.items()
}
# ShogiHome takes these names for an even game, so they are written with a diagram.
LITTLE_KNOWN = ("三枚落ち", "五枚落ち", "左五枚落ち", "左七枚落ち", "右七枚落ち")


def _giving(far_ranks: str, hands: str = "-") -> str:
    return f"{far_ranks}/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w {hands} 1"


# These are only read. Where programs differ on a name, lishogi's meaning comes first.
_LISHOGI_THREE_PIECES = _giving("1nsgkgsnl/9/ppppppppp")
_OTHERS = {
    "両香落ち": [_giving("1nsgkgsn1/1r5b1/ppppppppp")],
    "七枚落ち": [STARTS["右七枚落ち"], STARTS["左七枚落ち"]],
    "九枚落ち": [_giving("4kg3/9/ppppppppp"), _giving("3gk4/9/ppppppppp")],
    "太閤落ち": [_giving("lnsgkgsnl/1r5b1/p1ppppppp")],
    "歩三兵": [_giving("4k4/9/9", "3p")],
    "裸玉": [_giving("4k4/9/9")],
    "トンボ": [_giving("4k4/1r5b1/ppppppppp")],
    "トンボ＋香": [_giving("l3k3l/1r5b1/ppppppppp")],
    "トンボ＋桂香": [_giving("ln2k2nl/1r5b1/ppppppppp")],
}
_SYNONYMS = {
    "左香落ち": "香落ち", "飛落ち": "飛車落ち", "飛車香落ち": "飛香落ち", "飛車角落ち": "二枚落ち",
    "兩香落ち": "両香落ち", "歩三枚": "歩三兵",
}  # fmt: skip


def starts_named(name: str, is_lishogis: bool) -> list[str]:
    """Return each position that a name may mean."""
    if name.endswith("得"):  # lishogi's word for a handicap whose pieces go to the other player's hand
        return [_with_pieces_given(start) for start in starts_named(name[:-1].rstrip("得") + "落ち", True)]
    name = re.sub("落$", "落ち", name)
    name = _SYNONYMS.get(name, name)
    if is_lishogis and name == "三枚落ち":
        return [_LISHOGI_THREE_PIECES]
    return [STARTS[name]] if name in STARTS else _OTHERS.get(name, [])[: 1 if is_lishogis else None]


def _with_pieces_given(start: str) -> str:
    board, even = start.split()[0], STARTS[EVEN_GAME].split()[0]
    return f"{board} w {''.join(kind.upper() * (even.count(kind) - board.count(kind)) for kind in 'rbgsnlp')} 1"
