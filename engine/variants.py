"""The three games."""

from typing import NamedTuple

from .core.constants import BARIO, MORE10, SHOGI
from .errors import quoted
from .pieces import MORE10_GEOMETRY, SHOGI_GEOMETRY, Geometry

__all__ = ["VARIANTS"]


class Rules(NamedTuple):
    name: str
    number: int
    geometry: Geometry
    start: str


BARIO_START_BOARD = "uuuukuuuu/1u5u1/ppppppppp/9/9/9/PPPPPPPPP/1U5U1/UUUUKUUUU"
FULL_PILES = "RB2G2S2N2Lrb2g2s2n2l"
RULES = {
    "bario": Rules("bario", BARIO, SHOGI_GEOMETRY, f"{BARIO_START_BOARD} b - 1 {FULL_PILES}"),
    "more10": Rules("more10", MORE10, MORE10_GEOMETRY, "dk/ut/2/TU/KD w - - 0 1"),
    "shogi": Rules("shogi", SHOGI, SHOGI_GEOMETRY, "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"),
}
VARIANTS = tuple(RULES)


def rules_of(variant: str) -> Rules:
    if variant not in RULES:
        raise ValueError(f"unknown game {quoted(str(variant))}: choose from {', '.join(VARIANTS)}")
    return RULES[variant]
