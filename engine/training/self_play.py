"""Plays batches of quick games. A batch depends on its order alone, so any machine plays the same one."""

import random
from typing import NamedTuple

from ..board import Board
from ..core import Game
from ..core.constants import DRAWN, LOST, NO_SCORE, PROVEN, WON
from ..network import LoadedNetwork
from ..searching.control import SearchControl
from ..searching.stand_off import discourage_waiting
from .lone_worker import LoneWorker
from .played_game import PlayedGame, short_move

MAX_PLIES = 400
RANDOM_PLIES = (4, 14)
# A sensible opening strays from the best move by at most this much: at each of its first plies, which many games share
# and which therefore get no score, and then now and again.
NEAR_BEST = 120
UNSCORED_PLIES = 10
VARIED_PLIES = 20
VARIED_SHARE = 0.3
# Most games end once so many plies in a row have scored such a lead. The others teach how to finish.
LARGE_LEAD = 3000
LARGE_LEAD_PLIES = 4
PLAYED_OUT_SHARE = 0.2
_HASH_MEGABYTES = 1


class Order(NamedTuple):
    variant: str
    nodes: int
    seed: int
    batch: int
    games: int


def play_batch(order: Order, network: LoadedNetwork | None, control: SearchControl) -> list[PlayedGame]:
    """Return the games, or fewer if `control` was stopped. Every second one has a sensible opening."""
    player = _Player(order, network, control)
    games: list[PlayedGame] = []
    while len(games) < order.games and (played := player.play(is_sensible=len(games) % 2 == 1)):
        games.append(played)
    return games


class _Player:
    def __init__(self, order: Order, network: LoadedNetwork | None, control: SearchControl) -> None:
        self._order, self._control = order, control
        self._dice = random.Random(f"{order.seed}/{order.batch}")
        self._worker = LoneWorker(order.variant, network, _HASH_MEGABYTES, control)

    def play(self, is_sensible: bool) -> PlayedGame | None:
        game, dice = Board(self._order.variant)._game, self._dice
        unscored = UNSCORED_PLIES if is_sensible else dice.randint(*RANDOM_PLIES)
        is_played_out = dice.random() < PLAYED_OUT_SHARE
        moves: list[int] = []
        scores: list[int] = []
        while not (ending := _ending(game, scores) or (None if is_played_out else _large_lead(scores))):
            is_opening = len(moves) < unscored
            if is_opening and not is_sensible:
                move = dice.choice(game.legal_moves())
            else:
                move, score = self._search(game, [])
                if is_sensible and len(moves) < VARIED_PLIES and (is_opening or dice.random() < VARIED_SHARE):
                    move = self._near_best(game, move, score)
            if self._control.is_stopped():
                return None
            game.push(move)
            moves.append(move)
            scores.append(NO_SCORE if is_opening else score)
        verdict, reason = ending
        half_points = 1 if verdict == DRAWN else 2 * ((verdict == WON) != game.side())
        return PlayedGame(tuple(map(short_move, moves)), tuple(scores), half_points, reason)

    def _search(self, game: Game, among: list[int]) -> tuple[int, int]:
        worker = self._worker.loaded_with(game)
        discourage_waiting(worker)
        return worker.fixed_node_search(self._order.nodes, among)

    def _near_best(self, game: Game, best: int, best_score: int) -> int:
        """Return the best of a quarter of the moves, drawn by lot, unless it falls too far short."""
        legal = game.legal_moves()
        move, score = self._search(game, self._dice.sample(legal, 1 + len(legal) // 4))
        return move if score >= best_score - NEAR_BEST else best


def _large_lead(scores: list[int]) -> tuple[int, str] | None:
    if len(scores) < LARGE_LEAD_PLIES or abs(scores[-1]) < LARGE_LEAD or scores[-LARGE_LEAD_PLIES] == NO_SCORE:
        return None
    sign = 1 if scores[-1] > 0 else -1
    agree = all(sign * (-1) ** back * scores[-1 - back] >= LARGE_LEAD for back in range(LARGE_LEAD_PLIES))
    return (LOST if sign > 0 else WON, "lead") if agree else None


def _ending(game: Game, scores: list[int]) -> tuple[int, str] | None:
    """Return the verdict for the side to move, and why. A proven win is not played out."""
    if verdict := game.repetition_verdict():
        return verdict, "repetition"
    if not game.has_moves():
        return LOST, "mate"
    if scores and PROVEN <= abs(scores[-1]) != NO_SCORE:
        return LOST if scores[-1] > 0 else WON, "proof"
    return (DRAWN, "length") if len(scores) >= MAX_PLIES else None
