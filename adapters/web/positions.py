"""All that the page shows of a position, since it knows no rules itself."""

from henka.engine import Board, Move, Side

from .checks import find_checkers
from .games import Json, axes, describe_move, play_and_note, square_name


def describe_position(board: Board) -> Json:
    variant, pieces, outcome = board.variant, board.piece_map(), board.outcome()
    files, ranks = axes(variant)
    return {
        "variant": variant,
        "files": list(files),
        "ranks": list(ranks),
        "turn": board.turn,
        "sfen": board.sfen(),
        "fen": board.fen(),
        "pieces": {square_name(variant, square): piece._asdict() for square, piece in pieces.items()},
        "hands": [board.hand(side) for side in Side],
        "piles": [board.pile(side) for side in Side],
        "blanks": [sum(piece == (side, "U") for piece in pieces.values()) for side in Side],
        "checkers": [
            {"square": square_name(variant, square), "tiles": tiles} for square, tiles in find_checkers(board).items()
        ],
        "repetitions": board.repetitions(),
        "outcome": outcome and outcome._asdict(),
        "canDeclare": not outcome and board.can_declare(),
        "moves": [] if outcome else [_with_consequences(board, move) for move in board.legal_moves],
        "last": play_and_note(board, board.pop()) if board.move_stack else None,
    }


def _with_consequences(board: Board, move: Move) -> Json:
    """`repeats` is "loses" or "draws" if the move would end the game that way by repetition."""
    resets, repeats = False, None
    try:
        resets = board.causes_reset(move)
        board.push(move)
    except ValueError:
        pass  # the game is as long as a game can be, which the player is told on trying the move
    else:
        if board.repetitions() > 1 and (outcome := board.outcome()):
            repeats = "draws" if outcome.winner is None else "loses" if outcome.winner == board.turn else None
        board.pop()
    return describe_move(board, move) | {"resets": resets, "repeats": repeats}
