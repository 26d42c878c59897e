"""A game's review, for people and as JSON."""

import shutil
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from henka.adapters.common.text import printable
from henka.adapters.record_files import Game
from henka.engine import Board, Side
from henka.engine.review import MARKS, BestLine, Judgement, as_integer, decisive_move, describe, format_score
from henka.engine.variant import get_variant

from .graph import draw_graph

JSON_FORMAT = 1
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}


class Review(NamedTuple):
    judgements: list[Judgement]
    lines: list[BestLine]
    """Of a position without moves."""


def as_json(game: Game, review: Review) -> dict[str, Any]:
    record, first, judgements = game.record, _first_number(game), review.judgements
    decisive = decisive_move(judgements)
    return {
        "format": JSON_FORMAT,
        "source": game.source,
        "game": game.number,
        "variant": record.variant,
        "start": record.start,
        "first": record.first,
        "second": record.second,
        "result": record.ending.result,
        "reason": record.ending.reason,
        "moves": [_move_as_json(judgement, first) for judgement in judgements],
        "lines": [_line_as_json(line) for line in review.lines],
        "decisive": decisive and first + decisive.ply,
        "summary": {side.name.lower(): _summary(judgements, side) for side in Side},
    }


def _move_as_json(judgement: Judgement, first: int) -> dict[str, Any]:
    return {
        "number": first + judgement.ply,
        "side": judgement.side.name.lower(),
        "move": judgement.move,
        "best": judgement.best_move,
        "score": as_integer(judgement.played.score),
        "best_score": as_integer(judgement.best.score),
        "chance": round(judgement.played.chance, 4),
        "loss": round(judgement.loss, 4),
        "mark": judgement.mark,
        "line": list(judgement.line),
        "value": judgement.played.value or None,
    }


def _line_as_json(line: BestLine) -> dict[str, Any]:
    score, chance, value = line.prospect
    return {"line": list(line.moves), "score": as_integer(score), "chance": round(chance, 4), "value": value or None}


def _summary(judgements: Sequence[Judgement], side: Side) -> dict[str, float]:
    own = [judgement for judgement in judgements if judgement.side == side]
    counts = {plural: sum(judgement.mark == name for judgement in own) for name, plural in _PLURALS.items()}
    return {**counts, "average_loss": round(fmean([judgement.loss for judgement in own] or [0]), 4)}


def _first_number(game: Game) -> int:
    return Board(game.record.variant, game.record.start).ply() + 1


def as_text(game: Game, review: Review) -> str:
    record, first, judgements = game.record, _first_number(game), review.judgements
    sides = get_variant(record.variant).side_names
    players = (record.first, record.second)
    names = [f"{side} ({printable(name)})" if name else side for side, name in zip(sides, players, strict=True)]
    ending = " by ".join(filter(None, [record.ending.result.strip("*"), record.ending.reason]))
    heading = f"{game.title}: {names[0]} against {names[1]}" + (f", {ending}" if ending else "")
    if not judgements:
        return _position_text(game, review.lines, sides)
    rows = [f"{'':>4}  {'Move':9}{'Score':>7}{'Loss':>6}  Best"] + [_row(each, first) for each in judgements]
    graph = draw_graph(judgements, first, sides, shutil.get_terminal_size().columns)
    summaries = [_summary_line(name, _summary(judgements, side)) for name, side in zip(names, Side, strict=True)]
    if decisive := decisive_move(judgements):
        move = f"move {first + decisive.ply}, {decisive.move}"
        summaries.append(f"{sides[decisive.side]} threw the game away with {move}; {decisive.best_move} was better.")
    return "\n".join([heading, f"Scores are for {sides[0]}.", "", *rows, "", *graph, "", *summaries, ""])


def _position_text(game: Game, lines: Sequence[BestLine], sides: Sequence[str]) -> str:
    board = game.record.board()
    heading = f"{game.title}: {board.sfen()}"
    if outcome := board.outcome():
        return f"{heading}\nThe game is over: {outcome.result()} by {outcome.reason}.\n"
    rows = [
        f"{number:>4}  {format_score(line.prospect, line.side):>7}  {' '.join(line.moves)}"
        for number, line in enumerate(lines, 1)
    ]
    legend = f"{sides[board.turn]} is to move. Scores are for {sides[0]}."
    return "\n".join([heading, legend, "", f"{'':>4}  {'Score':>7}  Line", *rows, ""])


def _row(judgement: Judgement, first: int) -> str:
    mark = judgement.mark
    move = judgement.move + (MARKS[mark].symbol if mark else "")
    score = format_score(judgement.played, judgement.side)
    row = f"{first + judgement.ply:>4}  {move:9}{score:>7}{judgement.loss:>6.0%}  {judgement.best_move}"
    if mark:
        row += f"\n{'':6}{describe(judgement)}"
        row += f"\n{'':6}Line: {' '.join(judgement.line)}" if len(judgement.line) > 1 else ""
    return row


def _summary_line(name: str, summary: dict[str, float]) -> str:
    counts = [f"{summary[plural]} {one if summary[plural] == 1 else plural}" for one, plural in _PLURALS.items()]
    return f"{name}: {', '.join(counts)}; average loss {summary['average_loss']:.1%}"
