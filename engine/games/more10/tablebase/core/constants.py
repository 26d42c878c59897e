"""The numbers of the MORE10 tablebase. probe.py explains its entries."""

from ...core.constants import MAX_ARMY

REPETITION_RANK = 96
OPEN_ENTRY = 255
UNREADABLE_ENTRY = -1
TABLEBASE_BLOCK_BYTES = 16_384

# A proven win of unknown length scores this, less its rank. No guess reaches DECIDED.
REPETITION_WIN = 30_000
DECIDED = 29_000

GUIDE_POSITIONS = 1 << 15
GUIDE_MOVES = 8 * GUIDE_POSITIONS
GUIDE_SLOTS = 2 * GUIDE_POSITIONS
FIRST_GUIDE_GROWTH = 32
PASSES_AFTER_GROWTH = 24
PASSES_WITHOUT_GROWTH = 2
LOOKAHEAD_DEPTH = 8
LOOKAHEAD_PLIES = 48
# What a win that only the lookahead has seen scores at least. No weight scores as much.
FORESEEN_WIN = 2_000
UNKNOWN_WEIGHT = 0.5
# A weight lies between this and its inverse.
LEAST_WEIGHT = 0.001

ARMY_SETS = 1 + 10 + 45 + 120 + 210
MAX_KIND_CHOICES = 4**MAX_ARMY
OPEN_MERIT = 128
# The most that one sweep transposes: four pieces against one have 126 placements, each 256 rows of one word.
SWEEP_SCRATCH_BYTES = 126 * 256 * 8
