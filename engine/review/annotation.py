"""Puts a review into words, and into the record."""

from collections.abc import Sequence
from dataclasses import replace

from ..records import Line, Ply, Record
from ..records.scores import eval_command
from ..records.western.movetext import NAGS
from .judgement import DECLARATION, MARKS, BestLine, Judgement, Prospect, as_integer, decisive_move, format_score


def describe(judgement: Judgement) -> str:
    """Say what a move lost."""
    best, played = judgement.best, judgement.played
    change = f"{best.value} to {played.value}" if played.value else f"{_percent(best)} to {_percent(played)}"
    better = "Declaring" if judgement.best_move == DECLARATION else judgement.best_move
    return f"{(judgement.mark or 'loss').capitalize()}: from {change}. {better} was better."


def annotate(record: Record, judgements: Sequence[Judgement], *, with_nags: bool = True) -> Record:
    """Return the record with the first player's score after each move, and the better line for each marked one."""
    plies = list(record.plies)
    decisive = decisive_move(judgements)
    for judgement in judgements:
        ply = plies[judgement.ply]
        notes = [_score_note(judgement)]
        nags, variations = ply.nags, list(ply.variations)
        if mark := judgement.mark:
            notes.append(describe(judgement) + (" This threw the game away." if judgement is decisive else ""))
            nags = nags or ((NAGS[MARKS[mark].symbol],) if with_nags else ())
            if judgement.best_move != DECLARATION and list(judgement.line) not in [each.moves for each in variations]:
                variations.append(Line([Ply(move) for move in judgement.line]))
        plies[judgement.ply] = replace(ply, comment=_with_notes(ply.comment, notes), nags=nags, variations=variations)
    return replace(record, plies=plies)


def annotate_position(record: Record, lines: Sequence[BestLine]) -> Record:
    """The lines become a comment, since PGN and CSA hold no variation of a game without moves."""
    notes = [f"Score {format_score(line.prospect, line.side)}: {' '.join(line.moves)}" for line in lines]
    return replace(record, comment=_with_notes(record.comment, notes))


def _with_notes(comment: str, notes: list[str]) -> str:
    """A second review repeats nothing. A score that differs stays, since it may be a player's own."""
    return "\n".join(filter(None, [comment, *(note for note in notes if note not in comment)]))


def _score_note(judgement: Judgement) -> str:
    played = judgement.played
    if played.value and played.score.mate is None:  # no number stands for these
        return f"Score {format_score(played, judgement.side)}"
    return eval_command(-as_integer(played.score) if judgement.side else as_integer(played.score))


def _percent(prospect: Prospect) -> str:
    return f"{prospect.chance:.0%}"
