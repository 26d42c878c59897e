"""Reads the certificate of the repetition fights that are proven. docs/more10.md explains the proof.

A position is named by its ten squares from a1, b1 to b5 as the side to move sees them, its pieces in upper case.
"""

import json
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from henka.engine.core.constants import SECOND_SIDE

from .materials import Material

# Each version of the tablebase adds one of these. Its files hold their checksum, so a released one never changes.
KNOT_FILES = ("knots.json", "more-knots.json")
NEWEST_VERSION = len(KNOT_FILES)
NO_GUARD = -1

_LETTERS = b".UDTKudtk"
_PIECES = bytes([0, *range(1, 5), *range(SECOND_SIDE + 1, SECOND_SIDE + 5)])
_TO_PIECES = bytes.maketrans(_LETTERS, _PIECES)
_TO_LETTERS = bytes.maketrans(_PIECES, _LETTERS)


class Knot(NamedTuple):
    """Positions among which play can circle. Each is given by its place in `positions`."""

    rank: int
    """The entry of those that are lost; the won ones have the next. A strategy's ways out have smaller ones."""
    positions: list[str]
    moves: list[list[int]]
    """For each position, those of the knot that one move reaches."""
    won: list[int]
    lost: list[int]
    strategies: list[list[list[int]]]
    """Each step is a position faced, the reply, and the reply's guard: left out if it is the former, or NO_GUARD."""

    def material(self) -> Material:
        """Return the larger class of the pair that the knot lies in."""
        return material_named(self.positions[0]).pair()[0]


class Certificate(NamedTuple):
    """The knots from which one version of the tablebase is built."""

    checksum: int
    knots: list[Knot]


@cache
def shipped_certificate(version: int) -> Certificate:
    earlier = shipped_certificate(version - 1) if version > 1 else Certificate(0, [])
    text = Path(__file__).with_name(KNOT_FILES[version - 1]).read_text(encoding="ascii")
    knots = [Knot(**knot) for knot in json.loads(text)["knots"]]
    return Certificate(zlib.crc32(text.encode(), earlier.checksum), earlier.knots + knots)


def position_name(squares: bytes, side: int) -> str:
    name = squares.translate(_TO_LETTERS).decode()
    return name[::-1].swapcase() if side else name


def position_squares(name: str) -> bytes:
    """Return the core's board for a name, with the first player to move."""
    return name.encode().translate(_TO_PIECES)


def material_named(name: str) -> Material:
    return Material(sum(map(str.isupper, name)), sum(map(str.islower, name)))


def mirror_name(name: str) -> str:
    return "".join(name[square ^ 1] for square in range(len(name)))
