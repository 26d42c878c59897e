"""The numbers of the shogi games. A square is 9 * file + rank, from USI's 1a; the first player moves toward rank 0."""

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
MOOD = NEIGHBOURS + 3 * 256
THREATS = MOOD + 256
DEFENCES = THREATS + 256
CLASS_FEATURES = DEFENCES + 256
POLICY_FEATURES = 64 * CLASS_FEATURES
FEATURES_PER_MOVE = 15
