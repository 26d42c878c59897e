"""Makes MORE10 positions, histories and faults for the table's tests."""

from henka.engine import Board, Limits
from henka.engine.errors import TablebaseError
from henka.engine.facade import Engine
from henka.engine.games.more10.tablebase.certificate import NEWEST_VERSION, position_name, shipped_certificate

KNOTS = shipped_certificate(NEWEST_VERSION).knots


def board_named(name):
    ranks = [name[square : square + 2] for square in range(8, -1, -2)]
    return Board("more10", "/".join(ranks).replace("..", "2").replace(".", "1") + " w")


def name_of(board):
    return position_name(board._game.board(), board.turn)


def random_name(chooser, movers, waiters):
    squares = [*chooser.choices("UDTK", k=movers), *chooser.choices("udtk", k=waiters), *"." * (10 - movers - waiters)]
    chooser.shuffle(squares)
    return "".join(squares)


def shuffled_game(chooser, movers, waiters, plies):
    """Return a live game of quiet moves that likes to return to its earlier positions."""
    board = board_named(random_name(chooser, movers, waiters))
    if board.outcome():
        return shuffled_game(chooser, movers, waiters, plies)
    for _ in range(plies):
        weights = {}
        for move in board.legal_moves:
            if not board.is_capture(move):
                board.push(move)
                if board.outcome() is None:
                    weights[move] = 1 if board.repetitions() == 1 else 60
                board.pop()
        if weights:
            board.push(chooser.choices(list(weights), list(weights.values()))[0])
    return board


def round_trips(board, plies=4):
    """Yield the sequences of quiet moves that bring a position back for the second time."""
    if not plies:
        yield from [[]] * (board.repetitions() == 2)
        return
    for move in board.legal_moves:
        if not board.is_capture(move) and (plies > 2 or move.to_square == board.move_stack[-2].from_square):
            board.push(move)
            rests = list(round_trips(board, plies - 1))
            board.pop()
            yield from ([move, *rest] for rest in rests)


def game_with_round_trips(table, chooser, movers, waiters):
    """Return a game that has come back to a lost first position once, and is on its way there again."""
    while True:
        board = board_named(random_name(chooser, movers, waiters))
        if table.value(board).result == "loss" and (trips := list(round_trips(board))):
            for move in chooser.choice(trips) + chooser.choice(trips)[: chooser.randint(2, 3)]:
                board.push(move)
            return board


def searcher_with(table):
    searcher = Engine(hash_megabytes=4)
    searcher.use_tablebase(str(table.folder))
    return searcher


def analyse(table, board, **limits):
    return searcher_with(table).search(board, Limits(**limits))


def flip_byte(path, offset):
    contents = bytearray(path.read_bytes())
    contents[offset] ^= 1
    path.write_bytes(contents)


def covers(table, board):
    try:
        table.value(board)
    except TablebaseError:
        return False
    return True
