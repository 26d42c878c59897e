"""Plays batches of quick games. A batch depends on its order alone, so any machine plays the same one."""

import random
from typing import NamedTuple

from ..board import Board
from ..core import Game, Network, TranspositionTable, Worker
from ..core.constants import DRAWN, LOST, NO_SCORE, PROVEN, WON
from ..searching.control import SearchControl
from ..variant import get_variant
from .played_game import PlayedGame, short_move

MAX_PLIES = 400
OPENING_PLIES = (4, 14)
_HASH_MEGABYTES = 1
_NO_LIMIT = 1_000_000_000


class Order(NamedTuple):
    variant: str
    nodes: int
    seed: int
    batch: int
    games: int


def play_batch(order: Order, network: Network | None, control: SearchControl) -> list[PlayedGame]:
    """Return the games, or fewer if `control` was stopped."""
    dice = random.Random(f"{order.seed}/{order.batch}")
    worker, tt = Worker(), TranspositionTable(_HASH_MEGABYTES)
    policy = get_variant(order.variant).policy
    worker.clear()
    tt.clear()

    def play() -> PlayedGame | None:
        game = Board(order.variant)._game
        moves = _play_opening(game, dice)
        scores = [NO_SCORE] * len(moves)
        while not (ending := _ending(game, scores)):
            tt.begin_search()
            worker.load(game, tt, control._signals, _NO_LIMIT, _NO_LIMIT, (0, 0), network, policy)
            move, score = worker.fixed_node_search(order.nodes)
            if control.is_stopped():
                return None
            game.push(move)
            moves.append(move)
            scores.append(score)
        verdict, reason = ending
        half_points = 1 if verdict == DRAWN else 2 * ((verdict == WON) != game.side())
        return PlayedGame(tuple(map(short_move, moves)), tuple(scores), half_points, reason)

    games: list[PlayedGame] = []
    while len(games) < order.games and (played := play()):
        games.append(played)
    return games


def _play_opening(game: Game, dice: random.Random) -> list[int]:
    moves: list[int] = []
    plies = dice.randint(*OPENING_PLIES)
    while len(moves) < plies and (legal := game.legal_moves()):
        moves.append(dice.choice(legal))
        game.push(moves[-1])
    return moves


def _ending(game: Game, scores: list[int]) -> tuple[int, str] | None:
    """Return the verdict for the side to move, and why. A proven win is not played out."""
    if verdict := game.repetition_verdict():
        return verdict, "repetition"
    if not game.has_moves():
        return LOST, "mate"
    if scores[-1] != NO_SCORE and abs(scores[-1]) >= PROVEN:
        return LOST if scores[-1] > 0 else WON, "proof"
    return (DRAWN, "length") if len(scores) >= MAX_PLIES else None
