"""How the games are described to XBoard, and how its positions and highlights are spelled."""

import re

from henka.engine import Board, Move

# MORE10 is padded to five files, because XBoard sizes its squares by the board's width.
_MORE10_FILES = 5
_MORE10_RANKS = 5
_MORE10_STEPS = "fFsW"

# Moves are in XBetza. They only draw hints: the engine is the judge of legality.
SETUP_LINES = {
    "shogi": [],
    "bario": [
        "setup (PNBRLSU..G.++++++Kpnbrlsu..g.++++++k) 9x9+0_bughouse "
        "uuuukuuuu/1u5u1/ppppppppp/9/9/9/PPPPPPPPP/1U5U1/UUUUKUUUU w 0 1",
        "piece P& fW",
        "piece L& fR",
        "piece N& ffN",
        "piece S& FfW",
        "piece G& WfF",
        *(f"piece +{kind}& WfF" for kind in "PLNS"),
        "piece +B& BW",
        "piece +R& RF",
        "piece U& QffN",
    ],
    "more10": [
        "setup (.UD.TK.ud.tk) 5x5+0_fairy dk***/ut***/2***/TU***/KD*** w - - 0 1",
        f"piece U& {_MORE10_STEPS}vW",
        f"piece D& {_MORE10_STEPS}bWvD",
        f"piece T& {_MORE10_STEPS}bWbDvH",
        "piece K& K",
    ],
}


def position_from_xboard(variant: str, fen: str) -> str:
    """Remove what XBoard adds to a FEN: MORE10's padding, and marks on promoted pieces."""
    board, *fields = fen.split() or [""]
    if variant == "more10":
        return " ".join([board.replace("*", ""), *fields])
    # XBoard's `w` is always the first player, which only brackets tell the parser.
    if "[" not in board and not _is_sfen(fields):
        board += "[]"
    return " ".join([board.replace("~", ""), *fields])


def _is_sfen(fields: list[str]) -> bool:
    """An SFEN has hands and one number after the side; XBoard has two numbers."""
    return (
        len(fields) >= 2
        and not fields[1].isdigit()
        and sum(field.isdigit() for field in fields) < 2
        and (fields[1:3] != ["-", "-"])
    )


def highlight(board: Board, origin: str) -> str:
    """Return the colour FEN that marks where the piece on a square may go."""
    colours = {move.to_square: _colour(board, move) for move in board.legal_moves if move.from_square == origin}
    files, ranks = (_MORE10_FILES, _MORE10_RANKS) if board.variant == "more10" else (9, 9)
    rows = ("".join(colours.get(f"{file}{rank}", ".") for file in "abcdefghi"[:files]) for rank in range(ranks, 0, -1))
    return re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(rows))


def _colour(board: Board, move: Move) -> str:
    """Magenta lets the user pick among the `choice` of new types. Red is a capture, and yellow any other move."""
    return "M" if move.becomes else "R" if board.is_capture(move) else "Y"


def choices(board: Board, origin: str, destination: str) -> str:
    """Return the types that a piece may take on a move."""
    moves = (move for move in board.legal_moves if (move.from_square, move.to_square) == (origin, destination))
    return "".join(move.becomes or "" for move in moves)
