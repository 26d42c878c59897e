"""The numbers of MORE10. A square is 2 * rank + file, counted from a1."""

MORE10_SQUARES = 10
ALL_MORE10_SQUARES = (1 << MORE10_SQUARES) - 1

# A kind is the number of its steps, from UNO on, or the King.
UNO = 1
MORE10_KING = 4

MAX_ARMY = 4
# Four pieces, each with at most six destinations and four new kinds.
MAX_MORE10_MOVES = 96
