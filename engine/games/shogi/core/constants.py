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
