"""Lists the checks or the defences of a position, and delays those that an earlier one makes unlikely to matter."""

from cython import address, bint, int as i32, pointer, sizeof, void

from henka.engine.core.constants import KIND_MASK, NO_SQUARE
from henka.engine.core.native import Move, lowest_square, memset, native, native_inline, prefetch
from henka.engine.core.rules.encoding import destination_of, landing_piece, origin_of
from henka.engine.games.shogi.core.bitboard import DIRECTIONS, RAYS, SQUARE_BITS, WHOLE_BOARD
from henka.engine.games.shogi.core.checks import generate_checks
from henka.engine.games.shogi.core.constants import BISHOP, LANCE, ROOK
from henka.engine.games.shogi.core.legality import check_answers
from henka.engine.games.shogi.core.movegen import generate_onto
from henka.engine.games.shogi.core.position import BASE_KINDS, ShogiPosition, add_to_hand, play_shogi
from henka.engine.games.shogi.core.see import declines_promotion

from .constants import BRANCH_CAP, DELAYED, TRANSPOSING_CAP, UNBOUNDED, UNSEEN
from .estimates import estimate_branch
from .probing import block_key, probe_branch
from .proof_table import home_slot
from .state import Branch, Prover, attacks_at


@native_inline
def play_branch(after: pointer[ShogiPosition], before: pointer[ShogiPosition], branch: pointer[Branch]) -> void:
    play_shogi(after, before, branch.move)
    if branch.gives_back:
        kind: i32 = BASE_KINDS[before.board[destination_of(branch.move)]]
        add_to_hand(after, before.side, kind, -1)
        add_to_hand(after, after.side, kind, 1)


@native_inline
def name_node(prover: pointer[Prover], node: pointer[Branch], position: pointer[ShogiPosition]) -> void:
    node.key = position.board_key if node.blocked == NO_SQUARE else position.board_key ^ block_key(node.blocked)
    node.hand = position.hands[prover.attacker]


@native
def name_branch(prover: pointer[Prover], ply: i32, branch: pointer[Branch]) -> void:
    play_branch(address(prover.scratch), prover.positions + ply, branch)
    name_node(prover, branch, address(prover.scratch))
    prefetch(home_slot(address(prover.table), branch.key))


@native_inline
def start_branch(branch: pointer[Branch], move: Move, bound: i32) -> pointer[Branch]:
    memset(branch, 0, sizeof(Branch))
    branch.move = move
    branch.bound = bound
    branch.cap = BRANCH_CAP
    branch.blocked = NO_SQUARE
    branch.proof.status = UNSEEN
    return branch


@native_inline
def plies_later(length: i32, plies: i32) -> i32:
    return UNBOUNDED if length == UNBOUNDED else min(length + plies, UNBOUNDED - 1)


@native
def makes_block_futile(prover: pointer[Prover], position: pointer[ShogiPosition], move: Move) -> bint:
    """Tell whether the capture of an interposition is by the piece that it blocked, or leaves no defence at all."""
    king: i32 = position.kings[position.side ^ 1]
    if RAYS[king][DIRECTIONS[king][destination_of(move)]] & SQUARE_BITS[origin_of(move)]:
        return True
    after: pointer[ShogiPosition] = address(prover.scratch)
    play_shogi(after, position, move)
    return not check_answers(after) & ~after.checkers and not generate_onto(after, prover.replies, WHOLE_BOARD)


@native_inline
def list_checks(prover: pointer[Prover], ply: i32, node: pointer[Branch], branches: pointer[Branch]) -> i32:
    position: pointer[ShogiPosition] = prover.positions + ply
    moves: i32 = generate_checks(position, prover.moves)
    count: i32 = 0
    index: i32
    for index in range(moves if node.blocked != NO_SQUARE else 0):
        if destination_of(prover.moves[index]) == node.blocked and makes_block_futile(
            prover, position, prover.moves[index]
        ):
            start_branch(branches + count, prover.moves[index], plies_later(node.bound, 1)).gives_back = True
            count += 1
    for index in range(moves):
        move: Move = prover.moves[index]
        branch: pointer[Branch] = start_branch(branches + count, move, plies_later(node.bound, -1))
        drops_slider: bint = origin_of(move) == NO_SQUARE and landing_piece(move) & KIND_MASK in (LANCE, BISHOP, ROOK)
        if drops_slider or declines_promotion(move):
            branch.cap = TRANSPOSING_CAP
        count += 1
    return count


@native_inline
def list_defences(prover: pointer[Prover], ply: i32, node: pointer[Branch], branches: pointer[Branch]) -> i32:
    """Drops mostly fail alike, and a proof against one serves the next. So they wait in turn, the nearest first."""
    position: pointer[ShogiPosition] = prover.positions + ply
    moves: i32 = generate_onto(position, prover.moves, WHOLE_BOARD)
    bound: i32 = plies_later(node.bound, -1)
    count: i32 = 0
    index: i32
    for index in range(moves):
        if origin_of(prover.moves[index]) != NO_SQUARE:
            start_branch(branches + count, prover.moves[index], bound)
            count += 1
    board_moves: i32 = count
    square: i32 = position.kings[position.side]
    direction: i32 = DIRECTIONS[square][lowest_square(position.checkers)]
    while count < moves:
        square += 9 * (direction // 3 - 1) + direction % 3 - 1
        for index in range(moves):
            if origin_of(prover.moves[index]) == NO_SQUARE and destination_of(prover.moves[index]) == square:
                branch: pointer[Branch] = start_branch(branches + count, prover.moves[index], bound)
                if prover.omits_futile:
                    branch.blocked = square
                if count > board_moves:
                    branch.proof.status = DELAYED
                count += 1
    return count


@native
def list_branches(prover: pointer[Prover], ply: i32, node: pointer[Branch], branches: pointer[Branch]) -> i32:
    """Write a position's branches, with what the table knows of those that are not delayed, and count them."""
    count: i32
    if attacks_at(prover, ply):
        count = list_checks(prover, ply, node, branches)
    else:
        count = list_defences(prover, ply, node, branches)
    index: i32
    for index in range(count):
        if branches[index].proof.status != DELAYED:
            name_branch(prover, ply, branches + index)
    for index in range(count):
        if branches[index].proof.status != DELAYED:
            probe_branch(prover, branches + index)
    return count


@native
def reveal_branch(prover: pointer[Prover], ply: i32, branch: pointer[Branch]) -> void:
    """Give a delayed or unseen branch its numbers."""
    if branch.proof.status == DELAYED:
        name_branch(prover, ply, branch)
        probe_branch(prover, branch)
    if branch.proof.status == UNSEEN:
        estimate_branch(prover, ply, branch)
