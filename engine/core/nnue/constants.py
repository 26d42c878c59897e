"""The network's shape. features.py and per_node.py select the features, and a file's format fixes their numbers."""

from ..constants import PIECES, SQUARES

MOST_IN_HAND = 20
MOST_IN_PILE = 4
MOST_BLANKS = 12
MOST_MOVES = 32
KING_OFFSETS = 13 * 17

# Where each group of features begins.
BIAS_FEATURE = 0
SQUARE_FEATURES = 1
OFFSET_FEATURES = SQUARE_FEATURES + PIECES * SQUARES
HAND_FEATURES = OFFSET_FEATURES + PIECES * KING_OFFSETS
PILE_FEATURES = HAND_FEATURES + 2 * 8 * MOST_IN_HAND
BLANK_FEATURES = PILE_FEATURES + 2 * 8 * MOST_IN_PILE
RING_FEATURES = BLANK_FEATURES + 2 * MOST_BLANKS
COUNT_FEATURES = RING_FEATURES + 4 * 256
THREAT_FEATURES = COUNT_FEATURES + 5 * MOST_MOVES
# Format 1 has none of the following.
PRESSURE_FEATURES = FORMAT_1_FEATURES = THREAT_FEATURES + 8 * 16
LOOSE_FEATURES = PRESSURE_FEATURES + 16 * 16
SIEGE_FEATURES = LOOSE_FEATURES + 16
WEAKNESS_FEATURES = SIEGE_FEATURES + 2 * 256
CHECK_FEATURES = WEAKNESS_FEATURES + 256
FORK_FEATURES = CHECK_FEATURES + 2 * 256
FEATURES = FORK_FEATURES + 2 * 256
# A position has fewer than 128 pieces, each with at most five features.
MAX_ACTIVE_FEATURES = 5 * 128 + 32

# A feature has a multiple of WIDTH_STEP weights. A hidden unit is fully on at UNIT, and its square at SQUARED_UNIT.
WIDTH_STEP = 64
MAX_WIDTH = 256
UNIT = 1024
SQUARED_UNIT = 4096

# In self-play, a lead of this many centipawns wins about 73% of the games.
CHANCE_SCALE = 1200.0
# The trainer compares a move with this many others, unless one side leads by more than DECISIVE_LEAD.
RIVALS = 3
DECISIVE_LEAD = 2000
