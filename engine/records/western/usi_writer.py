"""Writes a game's main line as a `position` command."""

from ...variant import get_variant
from ..composed import last_board
from ..losses import Lose, lose_all_but
from ..record import UNFINISHED, Record
from .pgn_writer import first_position


def write(record: Record, lose: Lose) -> str:
    lose_all_but((), record, lose)
    if record.ending.result != UNFINISHED and not _is_ended_by_the_rules(record):
        lose("results")
    start = first_position(record.variant, record.start).sfen
    moves = record.moves
    position = "startpos" if start == get_variant(record.variant).start else f"sfen {start}"
    return " ".join(["position", position, *(["moves", *moves] if moves else [])]) + "\n"


def _is_ended_by_the_rules(record: Record) -> bool:
    outcome = last_board(record).outcome()
    return outcome is not None and outcome.result() == record.ending.result
