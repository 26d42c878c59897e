"""The rules: legal moves, scores and perft."""

import contextlib
import random
from collections.abc import Iterator

from henka.adapters.check.findings import Absence, Doubt, Failure
from henka.adapters.check.perft import compare_perft, require_perft
from henka.adapters.check.probe import Probe
from henka.adapters.check.samples import Sample, endings, play_on, random_game, samples
from henka.adapters.engines.scores import LARGEST_CENTIPAWNS, MATE, format_score
from henka.engine import Board

GAME_MOVES = 12
LONG_GAME_PLIES = 500
# A move generator in Python counts so many in a second or two.
MOST_PERFT_NODES = 30_000
MOST_PERFT_DEPTH = 4
PERFT_GAME_PLIES = 120


@contextlib.contextmanager
def _about(probe: Probe, sample: Sample) -> Iterator[None]:
    probe.dialogue.clear()
    try:
        yield
    except Failure as failure:
        raise Failure(f"{failure} ({sample.title})") from None


def first_move(probe: Probe) -> None:
    probe.search(Sample(Board(probe.variant), "the start", is_level=True))


def positions(probe: Probe) -> None:
    for sample in samples(probe.variant):
        if sample.board.legal_moves:
            with _about(probe, sample):
                probe.search(sample)


def game(probe: Probe) -> None:
    """Each `go` follows the last `bestmove` at once, as under a manager."""
    board, generator = Board(probe.variant), random.Random(0)
    for _ in range(GAME_MOVES):
        probe.go(Sample(board.copy(), "a game"), probe.limit(probe.movetime / 20))
        move = probe.answer("after go", probe.movetime / 20).move
        if move is None:
            break
        board.push(move)
        if board.outcome() or not play_on(board, generator):
            break
    probe.settle()


def long_game(probe: Probe) -> None:
    board = random_game(probe.variant, LONG_GAME_PLIES)
    sample = Sample(board, f"after {len(board.move_stack)} plies")
    with _about(probe, sample):
        probe.search(sample)


def no_move(probe: Probe) -> None:
    for sample in endings(probe.variant, 0):
        probe.search(sample)


def score(probe: Probe) -> None:
    """A score is for the side to move. An engine that overlooks the end may be weak, which is no fault."""
    scores = []
    for plies, sign in ((1, 1), (2, -1)):
        for sample in endings(probe.variant, plies):
            answer = probe.search(sample, share=0.2)
            if answer.score is None:
                continue
            scores.append(answer.score)
            is_mate = abs(answer.score) > LARGEST_CENTIPAWNS
            truth = f"the side to move {'wins' if sign > 0 else 'loses'} in {plies} {'ply' if sign > 0 else 'plies'}"
            detail = f"scores {format_score(answer.score)} where {truth}"
            saw_the_end = is_mate or answer.reports[-1].depth > plies
            if answer.score * sign < 0 and saw_the_end:
                raise (Failure if is_mate else Doubt)(f"{detail}; a score is for the side to move")
            # USI's `mate +` and `mate -` give no distance.
            if is_mate and MATE - abs(answer.score) not in (0, plies):
                raise Doubt(f"{detail}; mate counts plies in USI, and moves in UCI")
    if not scores:
        raise Absence("reports no score")


def perft(probe: Probe) -> None:
    require_perft(probe.client, probe.variant, probe.patience)
    for sample in (Sample(Board(probe.variant), "the start"), *samples(probe.variant)):
        depth = 1
        while depth < MOST_PERFT_DEPTH and 0 < sample.board.perft(depth + 1) <= MOST_PERFT_NODES:
            depth += 1
        with _about(probe, sample):
            compare_perft(probe.client, sample.board, depth, probe.patience)
    board = Board(probe.variant)
    for move in random_game(probe.variant, LONG_GAME_PLIES).move_stack[:PERFT_GAME_PLIES]:
        board.push(move)
        compare_perft(probe.client, board, 1, probe.patience)
    probe.client.synchronize()


def info(probe: Probe) -> None:
    """Report on the lines of every search so far."""
    answers = [probe.search(sample, share=0.2) for sample in probe.level]
    if probe.remarks:
        raise max(probe.remarks, key=lambda finding: isinstance(finding, Failure))
    if not any(answer.reports for answer in answers):
        raise Absence("sends no info with a score")
