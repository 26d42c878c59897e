"""The numbers of the shogi games. A square is 9 * file + rank, from USI's 1a; the first player moves toward rank 0."""

from ....core.constants import PIECES, SQUARES

PAWN = 1
LANCE = 2
KNIGHT = 3
SILVER = 4
BISHOP = 5
ROOK = 6
GOLD = 7
BLANK = 8
TOKIN = 9
HORSE = 13
DRAGON = 14
KING = 15

# Sets of pieces that move alike. Sets PAWN to BLANK are numbered as their kinds. The first eight cover every move.
KING_STEPPERS = 0
KINGS_AND_TOKINS = 9
UNREAD_SET = 10
PIECE_SETS = 11

# Up to this many squares, asking who aims at each is quicker than trying every piece.
FEW_TARGETS = 24

# Some of the bits by which the policy describes a square.
ATTACKED = 1
DEFENDED = 8
DEFENDED_TWICE = 16
NEAR_ENEMY_KING = 32
NEAR_OWN_KING = 64
CONTEST = 31  # all that tell who attacks it
# The bits that tell what a piece does where it lands.
DEFENDS = 1
MINOR_THREAT = 32
MAJOR_THREAT = 64
CHECKS = 128
# Among a square's lines: its piece is hanging.
HANGS = 64

# The policy has these features for each class of move: a kind, and whether it moves, promotes, takes a tile or drops.
OFFSETS = 9 * 17 + 1
TO_ENEMY_KING = 0
TO_OWN_KING = TO_ENEMY_KING + OFFSETS
TO_LAST_MOVE = TO_OWN_KING + OFFSETS
TO_CENTRE = TO_LAST_MOVE + OFFSETS
TO_ORIGIN = TO_CENTRE + OFFSETS
DESTINATION_CONTEXT = TO_ORIGIN + OFFSETS
DESTINATION_LINES = DESTINATION_CONTEXT + 256
ORIGIN_CONTEXT = DESTINATION_LINES + 256
ORIGIN_LINES = ORIGIN_CONTEXT + 256
NEIGHBOURS = ORIGIN_LINES + 256
PRESSURE = NEIGHBOURS + 3 * 256
THREATS = PRESSURE + 256
DEFENCES = THREATS + 256
CLASS_FEATURES = DEFENCES + 256
POLICY_FEATURES = 64 * CLASS_FEATURES
FEATURES_PER_MOVE = 15

# The network's features, which features.py and per_node_features.py select. A file's format fixes their numbers.
MOST_IN_HAND = 20
MOST_IN_PILE = 4
MOST_BLANKS = 12
MOST_MOVES = 32
KING_OFFSETS = 13 * 17

# Where each group of features begins.
SQUARE_FEATURES = 1  # after the bias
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
