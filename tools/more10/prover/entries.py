"""The tablebase, asked by the checker's names."""

from henka.engine.core import Game, TablebaseReader
from henka.engine.core.constants import MORE10
from henka.engine.games.more10.tablebase.certificate import position_squares


def entry_of(reader: TablebaseReader, name: str) -> int:
    return reader.entry(Game(MORE10, position_squares(name), 0, b"", b""))
