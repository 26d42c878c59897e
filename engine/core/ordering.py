"""Hands out a position's moves best first, and generates each group only when its turn comes."""

import cython

if not cython.compiled:
    from .constants import (
        FIRST_KILLER,
        GOOD_CAPTURES,
        HASH_MOVE,
        LIST_CAPTURES,
        LIST_QUIET_MOVES,
        MAX_MOVES,
        NO_MOVE,
        OTHER_QUIET_MOVES,
        PROMOTES,
        QUIET_MOVES,
        SECOND_KILLER,
    )
    from .history import Experience, capture_cell, quiet_score
    from .intrinsics import Bitboard, Move
    from .position import (
        Position,
        captures_enemy,
        exchange_reaches,
        find_forcing_squares,
        generate,
        generate_captures,
        is_pointless,
        is_still_legal,
        lands_on,
        material_gain,
        material_risked,
    )

# A rank is a move's score times 4096 plus 4095 less its index, so the largest rank also says where its move is.
Picker = cython.struct(
    attacked=Bitboard,  # at least the squares that the mover attacks
    experience=Experience,
    stage=cython.int,
    hash_move=Move,
    killers=Move[2],
    captures=cython.int,
    count=cython.int,
    skips_quiet_moves=cython.bint,
    skips_dull_moves=cython.bint,  # the quiet ones that neither check nor promote
    moves=Move[MAX_MOVES],
    ranks=cython.sint[MAX_MOVES],
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def start_picking(picker: cython.pointer[Picker], hash_move: Move, skips_quiet_moves: cython.bint) -> cython.void:
    picker.stage = HASH_MOVE
    picker.hash_move = hash_move
    picker.skips_quiet_moves = skips_quiet_moves
    picker.skips_dull_moves = False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def rank_of(score: cython.int, index: cython.int) -> cython.int:
    """Scores stay within 100,000 of zero. A rank of 0 or less is out of the running."""
    return (score + 100_000) * 4096 + 4095 - index


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def take_best(picker: cython.pointer[Picker], first: cython.int, end: cython.int) -> cython.int:
    """Return the index of the best move in a range and put it out of the running, or return -1."""
    ranks: cython.pointer[cython.sint] = picker.ranks
    best: cython.int = 0
    index: cython.int
    for index in range(first, end):
        best = max(best, ranks[index])
    if not best:
        return -1
    index = 4095 - (best & 4095)
    ranks[index] = 0
    return index


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def list_captures(picker: cython.pointer[Picker], position: cython.pointer[Position]) -> cython.void:
    picker.captures = generate_captures(position, picker.moves, picker.attacked)
    index: cython.int
    for index in range(picker.captures):
        move: Move = picker.moves[index]
        score: cython.int = 8 * material_gain(position, move) - material_risked(position, move)
        picker.ranks[index] = rank_of(score + capture_cell(picker.experience.history, position, move)[0] // 4, index)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def keep_lively_moves(moves: cython.pointer[Move], count: cython.int, forcing: cython.pointer[Bitboard]) -> cython.int:
    """Keep the checks and the promotions, and return how many there are."""
    kept: cython.int = 0
    index: cython.int
    for index in range(count):
        move: Move = moves[index]
        moves[kept] = move
        kept += lands_on(forcing, move) | (move & PROMOTES != 0)
    return kept


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_quiet_moves(picker: cython.pointer[Picker], position: cython.pointer[Position]) -> cython.void:
    experience: Experience = picker.experience
    forcing = cython.declare(Bitboard[16])
    find_forcing_squares(position, forcing)
    first: cython.int = picker.captures
    count: cython.int = generate(position, picker.moves + first, QUIET_MOVES)
    if picker.skips_dull_moves:
        count = keep_lively_moves(picker.moves + first, count, forcing)
    picker.count = first + count
    index: cython.int
    for index in range(first, first + count):
        move: Move = picker.moves[index]
        score: cython.int = quiet_score(cython.address(experience), move) + 4000 * (move & PROMOTES != 0)
        picker.ranks[index] = rank_of(score + 6000 * lands_on(forcing, move), index)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_good_capture(picker: cython.pointer[Picker], position: cython.pointer[Position]) -> Move:
    while True:
        index: cython.int = take_best(picker, 0, picker.captures)
        if index < 0:
            return NO_MOVE
        move: Move = picker.moves[index]
        if move != picker.hash_move:
            if exchange_reaches(position, move, -60) and not is_pointless(position, move):
                return move
            picker.ranks[index] = -rank_of(material_gain(position, move), index)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_listed(
    picker: cython.pointer[Picker], first: cython.int, end: cython.int, tried: Move, also_tried: Move
) -> Move:
    while True:
        index: cython.int = take_best(picker, first, end)
        if index < 0:
            return NO_MOVE
        move: Move = picker.moves[index]
        if move != picker.hash_move and move != tried and move != also_tried:
            return move


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def next_move(picker: cython.pointer[Picker], position: cython.pointer[Position]) -> Move:
    """Return each legal move once, then NO_MOVE. The killers differ, and do not change while picking."""
    move: Move
    if picker.stage == HASH_MOVE:
        picker.stage += 1
        if picker.hash_move and is_still_legal(position, picker.hash_move):
            return picker.hash_move
    if picker.stage == LIST_CAPTURES:
        picker.stage += 1
        list_captures(picker, position)
    if picker.stage == GOOD_CAPTURES:
        move = next_good_capture(picker, position)
        if move:
            return move
        picker.stage += 1
    while picker.stage <= SECOND_KILLER:
        move = picker.killers[picker.stage - FIRST_KILLER]
        picker.stage += 1
        if picker.skips_quiet_moves or not move or move == picker.hash_move:
            continue
        if not captures_enemy(position, move) and is_still_legal(position, move):
            return move
    if picker.stage == LIST_QUIET_MOVES:
        picker.stage += 1
        if not picker.skips_quiet_moves:
            list_quiet_moves(picker, position)
    if picker.stage == OTHER_QUIET_MOVES:
        if not picker.skips_quiet_moves:
            move = next_listed(picker, picker.captures, picker.count, picker.killers[0], picker.killers[1])
            if move:
                return move
        picker.stage += 1
        index: cython.int
        for index in range(picker.captures):
            picker.ranks[index] = -picker.ranks[index]
    return next_listed(picker, 0, picker.captures, NO_MOVE, NO_MOVE)
