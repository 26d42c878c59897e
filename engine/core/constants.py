"""Numbers that the compiled core and plain Python share. The build folds them into the core as literals."""

SHOGI = 0
BARIO = 1
MORE10 = 2

# A shogi square is 9 * file + rank, counted from USI's 1a. The first player moves toward rank 0.
SQUARES = 81
NO_SQUARE = 81

# A piece is its kind, plus SECOND_SIDE for the second player. Kinds 1 to 8 can be held in hand.
PAWN = 1
LANCE = 2
KNIGHT = 3
SILVER = 4
BISHOP = 5
ROOK = 6
GOLD = 7
BLANK = 8
PROMOTED = 8
TOKIN = 9
HORSE = 13
DRAGON = 14
KING = 15
KIND_MASK = 15
SIDE_SHIFT = 4
SECOND_SIDE = 16
PIECES = 32

# A MORE10 square is 2 * rank + file, counted from a1.
MORE10_SQUARES = 10
UNO = 1
DOS = 2
TRES = 3
MORE10_KING = 4

# A move is four bytes: destination, origin (NO_SQUARE for a drop), the piece that lands, and flags.
NO_MOVE = 0
ORIGIN_SHIFT = 8
PIECE_SHIFT = 16
PROMOTES = 1 << 24
DEFINES = 1 << 25

# At most 32 moves end on one square. Only the nearest piece in each direction can arrive, a blank in the most ways:
# 4 from behind (R, L, G, S), 3 from each rear diagonal and 2 from each of the other five directions. Two knights
# add 2 each, and there are 8 kinds to drop. The generator's vector stores write up to 8 slots past the end.
MAX_MOVES = 32 * SQUARES + 8
MAX_GAME_PLIES = 20_000
MAX_PLY = 128
MAX_DEPTH = 120
MAX_PERFT_DEPTH = 32
MAX_HASH_MEGABYTES = 262_144

# The state of a game, for the side to move.
ONGOING = 0
WON = 1
LOST = 2
DRAWN = 3

MATE = 32_000
PROVEN = MATE - 1_000
INFINITE = MATE + 1
NO_SCORE = MATE + 2
# A win that rests on the path that the search took is no proof, so it scores below every mate.
LIKELY_WIN = 28_000
MAX_EVALUATION = 25_000

# What the mating-problem solver knows of a position.
UNSOLVED = 0
MATED = 1
ESCAPED = 2
ESCAPED_BY_CYCLE = 3
MAX_MATE_PLIES = 2_000

# The MORE10 table. table_probe.py explains its entries.
MAX_ARMY = 4
REPETITION_RANK = 96
OPEN_ENTRY = 255
UNREADABLE_ENTRY = -1
TABLE_BLOCK_BYTES = 16_384
# A proven win of unknown length scores this, less its rank. No guess reaches DECIDED.
REPETITION_WIN = 30_000
DECIDED = 29_000

# The rows of a network's first layer, group by group; features.py says what selects each. A file's format fixes them.
MOST_IN_HAND = 20
MOST_IN_PILE = 4
MOST_BLANKS = 12
MOST_MOVES = 32
KING_OFFSETS = 13 * 17
BIAS_ROW = 0
SQUARE_ROWS = 1
OFFSET_ROWS = SQUARE_ROWS + PIECES * SQUARES
HAND_ROWS = OFFSET_ROWS + PIECES * KING_OFFSETS
PILE_ROWS = HAND_ROWS + 2 * 8 * MOST_IN_HAND
BLANK_ROWS = PILE_ROWS + 2 * 8 * MOST_IN_PILE
RING_ROWS = BLANK_ROWS + 2 * MOST_BLANKS
COUNT_ROWS = RING_ROWS + 4 * 256
THREAT_ROWS = COUNT_ROWS + 5 * MOST_MOVES
NETWORK_ROWS = THREAT_ROWS + 8 * 16
# A row is a multiple of WIDTH_STEP numbers long. A hidden unit is fully on at UNIT, and its square at SQUARED_UNIT.
WIDTH_STEP = 64
MAX_WIDTH = 256
UNIT = 1024
SQUARED_UNIT = 4096

# Below, what only the core uses.

# A position has fewer than 128 pieces, each with at most three rows.
MAX_ACTIVE_ROWS = 3 * 128 + 16

ALL_MORE10_SQUARES = (1 << MORE10_SQUARES) - 1
ARMY_SETS = 1 + 10 + 45 + 120 + 210
MAX_KIND_CHOICES = 4**MAX_ARMY
# Four pieces, each with at most six destinations and four new kinds.
MAX_MORE10_MOVES = 96
OPEN_MERIT = 128
# The most that one sweep transposes: four pieces against one have 126 placements, each 256 rows of one word.
SWEEP_SCRATCH_BYTES = 126 * 256 * 8
SAFE_MOVE_WORTH = 10
SPOILED_WIN_WORTH = 600

# Sets of pieces that move alike. Sets PAWN to BLANK are numbered as their kinds. The first eight cover every move.
KING_STEPPERS = 0
KINGS_AND_TOKINS = 9
UNREAD_SET = 10
PIECE_SETS = 11

# Up to this many squares, asking who aims at each is quicker than trying every piece.
FEW_TARGETS = 24

ALL_MOVES = 0
CAPTURES = 1
QUIET_MOVES = 2

UPPER_BOUND = 1
LOWER_BOUND = 2
EXACT = 3

TRAIL_BUCKETS = 4096

# The stages of move ordering, in order.
HASH_MOVE = 0
LIST_CAPTURES = 1
GOOD_CAPTURES = 2
FIRST_KILLER = 3
SECOND_KILLER = 4
LIST_QUIET_MOVES = 5
OTHER_QUIET_MOVES = 6
BAD_CAPTURES = 7

HISTORY_LIMIT = 8192
# In self-play, a lead of this many centipawns wins about 73% of the games.
CHANCE_SCALE = 1200.0
# Self-play's aspiration window, in centipawns each way.
GLANCE_WINDOW = 150

# Proof numbers saturate below this, which stands for "impossible".
NO_PROOF = 1 << 28
PROOF_GROUP = 6
MAX_PROOF_BRANCHES = 1 << 18
