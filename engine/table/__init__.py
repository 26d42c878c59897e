"""The solution of MORE10: its table on disk, and the certificate of the repetition fights that are proven.

Private: it may change in any release. docs/more10.md describes the files.
"""

from .errors import DamagedTableError, MissingTableError, TableError
from .table import Table, Totals, open_position_test
from .values import Value

__all__ = ["DamagedTableError", "MissingTableError", "Table", "TableError", "Totals", "Value", "open_position_test"]
