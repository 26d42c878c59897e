"""The network's shape. features.py says what selects each feature, and a file's format fixes their numbers."""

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
FEATURES = THREAT_FEATURES + 8 * 16
# A position has fewer than 128 pieces, each with at most three features.
MAX_ACTIVE_FEATURES = 3 * 128 + 16

# A feature has a multiple of WIDTH_STEP weights. A hidden unit is fully on at UNIT, and its square at SQUARED_UNIT.
WIDTH_STEP = 64
MAX_WIDTH = 256
UNIT = 1024
SQUARED_UNIT = 4096

# In self-play, a lead of this many centipawns wins about 73% of the games.
CHANCE_SCALE = 1200.0
