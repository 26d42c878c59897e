"""What analysis tools use and games do without. An engine may lack any of it, but what it answers must be right."""

from henka.adapters.check.answers import Answer
from henka.adapters.check.findings import Absence, Doubt, Failure
from henka.adapters.check.probe import Probe, milliseconds
from henka.adapters.check.samples import Sample, endings
from henka.adapters.check.spelling import after_line
from henka.adapters.common.text import excerpt
from henka.adapters.engines.game import Game
from henka.engine import Limits
from henka.engine.variant import get_variant

DEPTH = 2
NODES = 1000
# Engines count their nodes only now and then.
MOST_NODES = 100 * NODES
LINES = 3


def _limited(probe: Probe, limits: Limits, name: str) -> Answer:
    if cause := probe.dialect.unsupported(limits):
        raise Absence(cause)
    probe.go(probe.level[0], limits)
    answer = probe.answer_within(probe.patience)
    if answer is None:
        raise Absence(f"did not end a search to {name} in {probe.patience:g} s")
    probe.settle()
    return answer


def depth(probe: Probe) -> None:
    reports = _limited(probe, Limits(depth=DEPTH), f"depth {DEPTH}").reports
    if (reached := max((report.depth for report in reports), default=0)) > DEPTH:
        raise Absence(f"searched to depth {reached} under a limit of {DEPTH}")


def nodes(probe: Probe) -> None:
    reports = _limited(probe, Limits(nodes=NODES), f"{NODES} nodes").reports
    if (searched := max((report.nodes for report in reports), default=0)) > MOST_NODES:
        raise Absence(f"searched {searched:,} nodes under a limit of {NODES}")


def searchmoves(probe: Probe) -> None:
    sample = probe.level[0]
    moves = sorted(sample.board.legal_moves, key=str)
    for move in (moves[0], moves[-1]):
        probe.go(sample, probe.limit(probe.movetime / 10)._replace(moves=(move,)))
        answer = probe.answer("after go searchmoves", probe.movetime / 10)
        probe.settle()
        if answer.move not in (move, None):
            raise Absence("plays a move that searchmoves does not list")


def multipv(probe: Probe) -> None:
    option = probe.dialect.declared_name("MultiPV")
    if option is None:
        raise Absence("has no option MultiPV")
    probe.client.set_option(option, LINES)
    probe.settle()
    shown = {report.rank: report.moves[0] for report in probe.search(probe.level[0], 0.5).reports if report.moves}
    if len(shown) != LINES:
        raise Doubt(f"shows {len(shown)} of the {LINES} lines that MultiPV asks for")
    if len(set(shown.values())) < LINES:
        raise Doubt(f"the lines on show at the end begin with the same move: {excerpt(' '.join(shown.values()))}")
    probe.client.set_option(option, 1)
    probe.settle()


def mating_problem(probe: Probe) -> None:
    if not get_variant(probe.variant).has_mate_solver:
        raise Absence(f"{get_variant(probe.variant).title} has no mating problems")
    if _solve(probe, endings(probe.variant, 1)[0]) == ["nomate"]:
        raise Failure("answered checkmate nomate where it mates in one")
    _solve(probe, probe.level[0])


def _solve(probe: Probe, sample: Sample) -> list[str]:
    probe.send(*probe.dialect.position(Game.of(sample.board)), f"go mate {milliseconds(probe.movetime)}")
    words = probe.listen(probe.movetime + probe.patience, "checkmate", "bestmove")
    if words is None or words[0] == "bestmove" or words[1:] == ["notimplemented"]:
        raise Absence("does not solve mating problems")
    line = words[1:]
    if line not in (["nomate"], ["timeout"]):
        outcome = after_line(probe.dialect, sample.board, line, "in checkmate,").outcome()
        if not outcome or outcome.winner != sample.board.turn:
            raise Failure(f"checkmate {excerpt(' '.join(line))} does not end in mate")
    probe.settle("answered go mate with bestmove as well")
    return line
