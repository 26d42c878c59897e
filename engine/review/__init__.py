"""Whole-game analysis: what each move lost of its player's chance of winning. Private; `henka analyse` offers it."""

from .annotation import annotate, describe
from .judgement import MARKS, Judgement, as_integer, decisive_move, format_score
from .reviewer import Reviewer

__all__ = ["MARKS", "Judgement", "Reviewer", "annotate", "as_integer", "decisive_move", "describe", "format_score"]
