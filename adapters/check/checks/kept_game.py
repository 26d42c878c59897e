"""What only an engine that keeps the game itself can get wrong, as under XBoard's protocol."""

from henka.adapters.check.findings import Absence, Doubt
from henka.adapters.check.probe import Probe
from henka.adapters.engines.game import Game
from henka.engine import Limits


def illegal_move(probe: Probe) -> None:
    """It is offered a move of the side that is not to move. XBoard relies on the refusal in games it does not know."""
    sample = probe.level[0]
    after = sample.board.copy()
    after.push(min(after.legal_moves, key=str))
    illegal = min((move for move in after.legal_moves if not move.drop), key=str)
    game = Game.of(sample.board)
    probe.send(*probe.dialect.position(game))
    probe.settle()
    game.moves.append(illegal)
    probe.send(*probe.dialect.position(game))
    words = probe.listen(probe.patience, "Illegal", "Error")
    if words is None or words[0] != "Illegal":
        raise Doubt(f"did not answer {probe.dialect.spell_move(illegal)} with Illegal move")
    probe.search(sample)


def move_now(probe: Probe) -> None:
    """An engine may ignore `?`, and may move before it."""
    probe.go(probe.level[0], Limits())
    if probe.answer_within(probe.movetime / 2) is None:
        probe.send(probe.dialect.stop)
        if probe.answer_within(probe.movetime + probe.patience) is None:
            raise Absence(f"does not move at {probe.dialect.stop}")
    probe.settle()


def force(probe: Probe) -> None:
    """After its own move it is told to play neither side, and is given a move that would put it on turn."""
    sample = probe.level[0]
    board = sample.board.copy()
    if (move := probe.search(sample).move) is None:
        raise Absence("makes no move")
    board.push(move)
    board.push(min(board.legal_moves, key=str))
    probe.send(*probe.dialect.position(Game.of(board)))
    probe.expect_no_move(probe.movetime / 2, "moved in force mode")
    probe.settle("moved in force mode")
