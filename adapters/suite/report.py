"""An attempt at a problem, as a line of text and as JSON."""

from henka.adapters.common.text import printable
from henka.adapters.engines.scores import format_score, library_score

from .solver import PASSED, Attempt


def as_text(attempt: Attempt, names_file: bool) -> str:
    problem, found = attempt.problem, []
    if attempt.counts:
        depth = max(attempt.counts)
        found.append(f"D{depth} {attempt.counts[depth]}")
    if attempt.move:
        found.append(attempt.move)
    if attempt.report:
        found.append(f"{format_score(attempt.report.score)}/{attempt.report.depth}")
    status = attempt.status if attempt.status == PASSED else attempt.status.upper()
    place = f"{problem.source}:{problem.line}" if names_file else f"line {problem.line}"
    parts = [
        f"{status:6}",
        f"{place} {problem.name}".strip(),
        " ".join(found),
        f"{attempt.seconds:.2f} s",
        _detail(attempt),
    ]
    return printable("  ".join(filter(None, parts)))


def as_json(attempt: Attempt) -> dict[str, object]:
    problem, report = attempt.problem, attempt.report
    return {
        "file": problem.source,
        "line": problem.line,
        "id": problem.name or None,
        "variant": problem.board.variant,
        "position": problem.board.sfen(),
        "status": attempt.status,
        "detail": _detail(attempt),
        "move": attempt.move,
        "score": report and _score(report.score),
        "depth": report and report.depth,
        "nodes": report and report.nodes,
        "perft": attempt.counts,
        "seconds": round(attempt.seconds, 3),
    }


def _detail(attempt: Attempt) -> str:
    return "; ".join(filter(None, [*attempt.faults, attempt.error]))


def _score(score: int) -> dict[str, int]:
    return {unit: value for unit, value in library_score(score)._asdict().items() if value is not None}
