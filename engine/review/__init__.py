"""Whole-game analysis: what each move lost of its player's chance of winning. Private; `henka analyse` offers it."""

from .annotation import annotate, annotate_position, describe
from .judgement import MARKS, BestLine, Judgement, as_integer, decisive_move, format_score
from .reviewer import DEFAULT_NODES, HASH_MEGABYTES, NoScoreError, Reviewer

__all__ = [
    "DEFAULT_NODES",
    "HASH_MEGABYTES",
    "MARKS",
    "BestLine",
    "Judgement",
    "NoScoreError",
    "Reviewer",
    "annotate",
    "annotate_position",
    "as_integer",
    "decisive_move",
    "describe",
    "format_score",
]
