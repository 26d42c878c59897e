"""Builds a position from Python values. The text layer names faults for users; these checks keep memory safe."""

import cython

if not cython.compiled:
    from .bitboard import LINES, LIVING_SQUARES, SQUARE_BITS
    from .constants import (
        BARIO,
        BLANK,
        GOLD,
        KIND_MASK,
        KING,
        LANCE,
        MORE10,
        MORE10_KING,
        MORE10_SQUARES,
        NO_SQUARE,
        PAWN,
        PIECES,
        SHOGI,
        SIDE_SHIFT,
        SQUARES,
        UNO,
    )
    from .encoding import count_of, turn_key
    from .intrinsics import count_bits, count_squares, memset
    from .more10_position import More10Position, toggle_more10_piece
    from .position import Position, as_more10, as_shogi
    from .shogi_position import (
        ShogiPosition,
        add_to_hand,
        add_to_pile,
        doubles_of,
        end_shogi_turn,
        find_checks_and_pins,
        lacks_blanks,
        lend_blanks,
        occupied_squares,
        toggle_piece,
    )


@cython.cfunc
def require(condition: cython.bint, fault: str) -> cython.bint:
    if not condition:
        raise ValueError(fault)
    return True


@cython.cfunc
def load_more10(position: cython.pointer[More10Position], board: bytes, side: cython.int) -> cython.bint:
    require(len(board) == MORE10_SQUARES, "wrong board size")
    square: cython.int
    for square in range(MORE10_SQUARES):
        piece: cython.int = board[square]
        if piece:
            require(piece < PIECES and UNO <= piece & KIND_MASK <= MORE10_KING, "unknown piece")
            toggle_more10_piece(position, square, piece)
    require(max(count_bits(position.sides[0]), count_bits(position.sides[1])) <= 4, "too many pieces")
    position.side = side
    position.key ^= side * turn_key()
    return True


@cython.cfunc
def load_shogi_board(position: cython.pointer[ShogiPosition], board: bytes) -> cython.bint:
    require(len(board) == SQUARES, "wrong board size")
    position.kings[0] = NO_SQUARE
    position.kings[1] = NO_SQUARE
    square: cython.int
    for square in range(SQUARES):
        piece: cython.int = board[square]
        if not piece:
            continue
        require(piece < PIECES and LIVING_SQUARES[piece] & SQUARE_BITS[square] != 0, "unknown or dead piece")
        side: cython.int = piece >> SIDE_SHIFT
        if piece & KIND_MASK == KING:
            require(position.kings[side] == NO_SQUARE, "two kings of one side")
            position.kings[side] = square
        if piece & KIND_MASK == PAWN:
            require(not LINES[square].file & position.sets[PAWN] & position.sides[side], "two pawns on a file")
        toggle_piece(position, square, piece)
    return True


@cython.cfunc
def load_shogi(
    position: cython.pointer[ShogiPosition], board: bytes, side: cython.int, hands: bytes, piles: bytes
) -> cython.bint:
    load_shogi_board(position, board)
    require(len(hands) == PIECES and len(piles) == PIECES, "wrong tally size")
    # No play can then overflow the seven bits that a tally has for a kind.
    require(count_squares(occupied_squares(position)) + sum(hands) + sum(piles) < 128, "too many pieces")
    piece: cython.int
    for piece in range(PIECES):
        kind: cython.int = piece & KIND_MASK
        if hands[piece]:
            require(PAWN <= kind <= BLANK, "this piece cannot be in hand")
            add_to_hand(position, piece >> SIDE_SHIFT, kind, hands[piece])
        if piles[piece]:
            require(LANCE <= kind <= GOLD, "this piece cannot be in a pile")
            add_to_pile(position, piece >> SIDE_SHIFT, kind, piles[piece])
    if position.is_bario:
        has_doubles: cython.bint = doubles_of(position, 0) | doubles_of(position, 1) != 0
        require(not (has_doubles and lacks_blanks(position)), "a reset is overdue")
    else:
        blanks_held: cython.int = count_of(position.hands[0] | position.hands[1], BLANK)
        require(not position.sets[BLANK] and not blanks_held and not any(piles), "shogi has no blanks or piles")
    lend_blanks(position)
    position.side = side ^ 1
    position.board_key ^= (side ^ 1) * turn_key()
    find_checks_and_pins(position)
    require(not position.checkers, "the side not to move is in check")
    end_shogi_turn(position)
    return True


@cython.cfunc
def load_position(
    position: cython.pointer[Position], game: cython.int, board: bytes, side: cython.int, hands: bytes, piles: bytes
) -> cython.bint:
    require(SHOGI <= game <= MORE10 and 0 <= side <= 1, "unknown game or side")
    memset(position, 0, cython.sizeof(Position))
    position.game = game
    if game == MORE10:
        return load_more10(as_more10(position), board, side)
    position.of.shogi.is_bario = game == BARIO
    return load_shogi(as_shogi(position), board, side, hands, piles)
