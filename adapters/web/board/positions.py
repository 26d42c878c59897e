"""All that the page shows of a position, since it knows no rules itself."""

import contextlib

from henka.engine import Board, Move, Side
from henka.engine.variant import get_variant

from ..answers import Json
from .moves import describe_move, play_and_note


def describe_position(board: Board) -> Json:
    variant, outcome = get_variant(board.variant), board.outcome()
    return {
        "turn": board.turn,
        "sfen": board.sfen(),
        "fen": board.fen(),
        "pieces": {variant.usi_square(square): piece._asdict() for square, piece in board.piece_map().items()},
        "hands": [board.hand(side) for side in Side],
        "piles": [board.pile(side) for side in Side],
        "checkers": [
            {"square": variant.usi_square(square), "tiles": variant.checking_tiles(board, square)}
            for square in board.checkers()
        ],
        "repetitions": board.repetitions(),
        "outcome": outcome and outcome._asdict(),
        "canDeclare": not outcome and board.can_declare(),
        "moves": [] if outcome else [_with_consequences(board, move) for move in board.legal_moves],
        "last": play_and_note(board, board.pop()) if board.move_stack else None,
    }


def _with_consequences(board: Board, move: Move) -> Json:
    """`repeats` is "loses" or "draws" if the move ends the game that way by repetition, or "risks" if the reply can."""
    resets, repeats = False, None
    ply = board.ply()
    # The game may be as long as a game can be, which the player is told on trying the move.
    with contextlib.suppress(ValueError):
        resets = board.causes_reset(move)
        board.push(move)
        if board.repetitions() > 1 and (outcome := board.outcome()):
            repeats = "draws" if outcome.winner is None else "loses" if outcome.winner == board.turn else None
        elif board.is_check() and any(_wins_by_repetition(board, reply) for reply in board.legal_moves):
            repeats = "risks"
    if board.ply() > ply:
        board.pop()
    return describe_move(board, move) | {"resets": resets, "repeats": repeats}


def _wins_by_repetition(board: Board, move: Move) -> bool:
    mover = board.turn
    board.push(move)
    outcome = board.outcome() if board.repetitions() > 1 else None
    board.pop()
    return outcome is not None and outcome.winner == mover
