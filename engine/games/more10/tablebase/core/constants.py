"""The numbers of the MORE10 tablebase. probe.py explains its entries."""

from ...core.constants import MAX_ARMY

REPETITION_RANK = 96
OPEN_ENTRY = 255
UNREADABLE_ENTRY = -1
TABLEBASE_BLOCK_BYTES = 16_384

# A proven win of unknown length scores this, less its rank. No guess reaches DECIDED.
REPETITION_WIN = 30_000
DECIDED = 29_000
SAFE_MOVE_WORTH = 10
SPOILED_WIN_WORTH = 600

ARMY_SETS = 1 + 10 + 45 + 120 + 210
MAX_KIND_CHOICES = 4**MAX_ARMY
OPEN_MERIT = 128
# The most that one sweep transposes: four pieces against one have 126 placements, each 256 rows of one word.
SWEEP_SCRATCH_BYTES = 126 * 256 * 8
