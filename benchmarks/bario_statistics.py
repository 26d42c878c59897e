"""What Bario Shogi is like, from a file of self-play games. docs/bario.md explains the method."""

import argparse
import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from henka.adapters.match.stats.elo import format_share
from henka.engine import Board
from henka.engine.core import Game, constants as core, recorded_move
from henka.engine.games.shogi.core import constants as kinds
from henka.engine.training.game_file import GameReader
from henka.engine.training.played_game import PlayedGame, unpack_games

Numbers = NDArray[numpy.float64]
TILES = {"rook": kinds.ROOK, "bishop": kinds.BISHOP, "gold": kinds.GOLD, "silver": kinds.SILVER}
TILES |= {"knight": kinds.KNIGHT, "lance": kinds.LANCE}
TERMS = ("the move", "pawn", "blank", *TILES, "promotion")
PHASES = {"plies 1-40": range(40), "41-80": range(40, 80), "later": range(80, 1000)}
ELO = 400 / math.log(10)


class Moment(NamedTuple):
    """A quiet position, or an event, for one side. `lead` is what it has more of, by TERMS."""

    game: int
    ply: int
    lead: list[int]
    result: float


def blanks_on_board(game: Game, side: int) -> int:
    return game.board().count(kinds.BLANK + side * core.SECOND_SIDE)


def belongings(game: Game, side: int) -> list[int]:
    """Count a side's pawns, blanks, tiles and promotions, wherever they are. A double is a blank and a tile."""
    board, (hands, piles), first = game.board(), game.tallies(), side * core.SECOND_SIDE
    plain = [board.count(first + kind) + hands[first + kind] for kind in range(kinds.BLANK + 1)]
    promoted = [board.count(first + kind + core.PROMOTED) if 0 < kind < kinds.GOLD else 0 for kind in range(len(plain))]
    pieces = [sum(pair) for pair in zip(plain, promoted, strict=True)]
    tiles = [pieces[kind] + piles[first + kind] for kind in TILES.values()]
    return [pieces[kinds.PAWN], sum(pieces[kinds.LANCE :]), *tiles, sum(promoted)]


class Survey:
    def __init__(self) -> None:
        self.results: list[float] = []
        self.lengths: list[int] = []
        self.random_plies: list[int] = []
        self.resets: list[int] = []
        self.quiet: list[Moment] = []
        self.sacrifices: list[Moment] = []
        # By the opponent's blanks: a side with one blank left defines it, or plays some other quiet move.
        self.choices: dict[tuple[int, bool], list[Moment]] = {}

    def add(self, played: PlayedGame) -> None:
        game, resets, bishop_took_on = Board("bario")._game, 0, -1
        self.results.append(played.half_points / 2)
        self.lengths.append(len(played.moves))
        self.random_plies.append(len(played.moves) - played.searched_plies())
        for ply, (short, score) in enumerate(zip(played.moves, played.scores, strict=True)):
            side, move = game.side(), recorded_move(game, short)
            square = move & 255
            victim = game.piece(square) & core.KIND_MASK
            if square == bishop_took_on and victim in (kinds.BISHOP, kinds.HORSE):
                self.sacrifices.append(self._moment(game, ply - 1, side ^ 1))
            is_bishop = move >> core.PIECE_SHIFT & core.KIND_MASK in (kinds.BISHOP, kinds.HORSE)
            is_lesser = victim not in (0, kinds.BISHOP, kinds.ROOK, kinds.HORSE, kinds.DRAGON)
            bishop_took_on = square if is_bishop and is_lesser and score != core.NO_SCORE else -1
            if abs(score) <= core.MAX_EVALUATION and not victim and not game.is_check():
                self._add_quiet(game, ply, move)
            tiles = sum(game.tallies()[1]) - bool(move & core.DEFINES)
            game.push(move)
            resets += sum(game.tallies()[1]) > tiles
        self.resets.append(resets)

    def _add_quiet(self, game: Game, ply: int, move: int) -> None:
        side = game.side()
        if ply % 5 == 0:
            self.quiet.append(self._moment(game, ply, side))
        if blanks_on_board(game, side) == 1 and any(legal & core.DEFINES for legal in game.legal_moves()):
            choice = min(blanks_on_board(game, side ^ 1), 5), bool(move & core.DEFINES)
            self.choices.setdefault(choice, []).append(self._moment(game, ply, side))

    def _moment(self, game: Game, ply: int, side: int) -> Moment:
        lead = [own - other for own, other in zip(belongings(game, side), belongings(game, side ^ 1), strict=True)]
        return Moment(len(self.results), ply, [1, *lead], abs(side - self.results[-1]))


def by_game(moments: list[Moment], rows: Numbers) -> Numbers:
    """Sum rows game by game. The positions of one game share a result, so a game is the unit of every error."""
    starts = numpy.unique([moment.game for moment in moments], return_index=True)[1]
    return numpy.add.reduceat(rows, starts)


def misses(moments: list[Moment], worths: Numbers) -> Numbers:
    """Return each result less the score that its material predicts."""
    odds = numpy.exp(numpy.array([moment.lead for moment in moments]) @ worths)
    return numpy.array([moment.result for moment in moments]) - odds / (1 + odds)


def fit_worths(moments: list[Moment]) -> tuple[Numbers, Numbers]:
    """Fit a logistic model of the result by Newton's method. Return its weights and their 95% margins."""
    leads = numpy.array([moment.lead for moment in moments], dtype=float)
    worths = numpy.zeros(len(TERMS))
    for _ in range(8):
        chances = 1 / (1 + numpy.exp(-leads @ worths))
        spread = numpy.linalg.pinv(leads.T * (chances * (1 - chances)) @ leads)
        worths += spread @ leads.T @ misses(moments, worths)
    pulls = by_game(moments, leads * misses(moments, worths)[:, None])
    return worths, 1.96 * numpy.sqrt(numpy.diag(spread @ pulls.T @ pulls @ spread))


def percentage(moments: list[Moment], values: Numbers) -> str:
    margin = 1.96 * numpy.linalg.norm(by_game(moments, values - values.mean())) / len(values)
    return f"{100 * values.mean():5.1f}% +/- {100 * margin:.1f}"


def outcome(moments: list[Moment]) -> str:
    results = numpy.array([moment.result for moment in moments])
    return f"{len(moments):7,} times, scoring {percentage(moments, results)}"


def first_player_scores(survey: Survey) -> Iterator[str]:
    """Score even and odd openings apart: an odd one costs the first player one more random move than the second."""
    for parity, name in enumerate(("even", "odd")):
        results = numpy.array(survey.results)[numpy.array(survey.random_plies) % 2 == parity]
        if games := len(results):
            score = format_share([int((results == points).sum()) for points in (0, 0.5, 1)])
            yield f"The first player scores {score} in {games:,} games with an {name} number of random plies"


def report(survey: Survey) -> Iterator[str]:
    results, games = numpy.array(survey.results), len(survey.results)
    yield f"{games:,} games, {100 * (results == 0.5).mean():.1f}% drawn"
    yield from first_player_scores(survey)
    deciles = numpy.percentile(survey.lengths, [10, 50, 90])
    yield f"Plies: mean {numpy.mean(survey.lengths):.0f}, deciles 1, 5, 9 {deciles}"
    yield f"Resets a game: {numpy.mean(survey.resets):.2f}; {survey.resets.count(0) / games:.0%} of games have none"

    phases = {"all": range(1000)} | PHASES
    fits = [fit_worths([moment for moment in survey.quiet if moment.ply in plies]) for plies in phases.values()]
    yield "\nElo for one more" + "".join(f"{name:>16}" for name in phases)
    for index, term in enumerate(TERMS):
        yield f"{term:16}" + "".join(f"{ELO * fit[0][index]:9.0f} +/-{ELO * fit[1][index]:3.0f}" for fit in fits)

    yield "\nA bishop takes a lesser piece and is taken back"
    for name, plies in PHASES.items():
        if moments := [moment for moment in survey.sacrifices if moment.ply in plies]:
            yield f"{name:12}{outcome(moments)}"

    yield "\nA side has one blank left. By the opponent's blanks, with the score beyond what material predicts"
    for (blanks, resets), moments in sorted(survey.choices.items()):
        choice = f"{blanks}{'+' if blanks == 5 else ' '} {'resets' if resets else 'waits '}"
        yield f"{choice}{outcome(moments)}, beyond {percentage(moments, misses(moments, fits[0][0]))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="from `henka train selfplay --variant bario`")
    parser.add_argument("--games", type=int, help="read only so many")
    arguments = parser.parse_args()
    reader, survey = GameReader(arguments.file), Survey()
    if reader.config.variant != "bario":
        parser.error(f"{arguments.file} holds {reader.config.variant} games")
    for played in islice((game for batch in reader.batches() for game in unpack_games(batch.packed)), arguments.games):
        survey.add(played)
    print(*report(survey), sep="\n")


if __name__ == "__main__":
    main()
