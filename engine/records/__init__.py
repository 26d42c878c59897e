"""Game records in and out: KIF, KI2, CSA, PGN and USI lines. Only the names below are public."""

from .errors import RecordError
from .japanese.spelling import japanese_move
from .reading import RecordText, parse_records, read_records, split_records
from .record import Ending, Line, Ply, Record
from .western.notation import read_move
from .writing import FORMATS, encode_records, format_record, write_records

__all__ = [
    "FORMATS",
    "Ending",
    "Line",
    "Ply",
    "Record",
    "RecordError",
    "RecordText",
    "encode_records",
    "format_record",
    "japanese_move",
    "parse_records",
    "read_move",
    "read_records",
    "split_records",
    "write_records",
]
