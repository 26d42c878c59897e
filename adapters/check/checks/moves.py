"""The rules: legal moves, scores and perft."""

import contextlib
import random
from collections.abc import Iterator

from henka.adapters.check.findings import Absence, Doubt, Failure
from henka.adapters.check.perft import compare_perft, require_perft
from henka.adapters.check.probe import Probe
from henka.adapters.check.samples import Sample, endings, play_on, random_game, samples
from henka.adapters.check.spelling import after_line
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
    has_scored = False
    for plies, sign, truth in ((1, 1, "wins in 1 ply"), (2, -1, "loses in 2 plies")):
        for sample in endings(probe.variant, plies):
            report = probe.search(sample, share=0.2).report
            if report is None:
                continue
            has_scored = True
            is_mate = abs(report.score) > LARGEST_CENTIPAWNS
            detail = f"scores {format_score(report.score)} where the side to move {truth}"
            if report.score * sign < 0 and (is_mate or report.depth > plies):
                raise (Failure if is_mate else Doubt)(f"{detail}; a score is for the side to move")
            # USI's `mate +` and `mate -` give no distance, and an engine may have found a longer mate.
            is_amiss = is_mate and MATE - abs(report.score) not in (0, plies)
            if is_amiss and after_line(probe.dialect, sample.board, report.moves[:plies], "in its pv,").outcome():
                raise Doubt(f"{detail}; mate counts plies in USI, and moves elsewhere")
    if not has_scored:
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
        raise Absence("reports no score")
