"""Numbers that every game shares. The build folds each constants.py into the core as literals."""

# Only rules/dispatch.py tells the games apart.
SHOGI = 0
BARIO = 1
MORE10 = 2

# The largest board. A game numbers its squares from 0.
SQUARES = 81
NO_SQUARE = 81

# A piece is its kind, from 1 to 15, plus SECOND_SIDE for the second player. Kinds up to HELD_KINDS can be held.
KIND_MASK = 15
SIDE_SHIFT = 4
SECOND_SIDE = 16
PIECES = 32
HELD_KINDS = 8
PROMOTED = 8

# A move is four bytes: destination, origin (NO_SQUARE for a drop), the piece that lands, and flags.
NO_MOVE = 0
ORIGIN_SHIFT = 8
PIECE_SHIFT = 16
PROMOTES = 1 << 24
DEFINES = 1 << 25
MOVE_MASK = (1 << 26) - 1
# A pattern is a move, and above it the bits that may be anything. So a text has its pattern in every position.
ANY_ORIGIN = 255 << ORIGIN_SHIFT << 32
ANY_KIND = KIND_MASK << PIECE_SHIFT << 32
ANY_SIDE = SECOND_SIDE << PIECE_SHIFT << 32
ANY_FLAGS = (PROMOTES | DEFINES) << 32
# What an action says besides its squares: nothing, a kind, or that the move promotes.
PROMOTION_DETAIL = KIND_MASK + 1
MOVE_DETAILS = PROMOTION_DETAIL + 1

# At most 32 moves end on one square. Only the nearest piece in each direction can arrive, a blank in the most ways:
# 4 from behind (R, L, G, S), 3 from each rear diagonal and 2 from each of the other five directions. Two knights
# add 2 each, and there are 8 kinds to drop. The generator's vector stores write up to 8 slots past the end, and the
# move picker pads its two lists to whole vectors.
MAX_MOVES = 32 * SQUARES + 16
MAX_GAME_PLIES = 20_000
MAX_PLY = 128
MAX_DEPTH = 120
MAX_PERFT_DEPTH = 32
MAX_HASH_MEGABYTES = 262_144
KEY_BUCKETS = 4096
REMEMBERED_MOVES = 256

# What a move generator is asked for.
ALL_MOVES = 0
CAPTURES = 1
QUIET_MOVES = 2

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

UPPER_BOUND = 1
LOWER_BOUND = 2
EXACT = 3
# Stored with a bound: whether the position has been on a principal variation, and above that its volatility.
ON_PV = 4
VOLATILITY_SHIFT = 3
HISTORY_LIMIT = 8192

# Which quiet moves the move picker lists.
ALL_QUIETS = 0
POINTED_QUIETS = 1
CHECKS_AND_PROMOTIONS = 2

# The stages of the move picker, in order.
TT_MOVE = 0
LIST_CAPTURES = 1
GOOD_CAPTURES = 2
FIRST_KILLER = 3
SECOND_KILLER = 4
LIST_QUIET_MOVES = 5
OTHER_QUIET_MOVES = 6
BAD_CAPTURES = 7

# A tuning build sets this, and puts the search parameters' defaults after it.
IS_TUNING = False
TUNING_DEFAULTS: tuple[int, ...] = ()
