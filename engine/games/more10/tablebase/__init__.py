"""The solution of MORE10: its tablebase on disk, and the certificate of the repetition fights that are proven.

Private: it may change in any release. docs/more10.md describes the files.
"""

from .start import winning_candidates
from .tablebase import Tablebase, Totals
from .values import Value

__all__ = ["Tablebase", "Totals", "Value", "winning_candidates"]
