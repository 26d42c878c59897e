"""What an engine says in a search, held to the protocol and the rules."""

import re
from itertools import takewhile
from typing import NamedTuple

from henka.adapters.common.text import excerpt
from henka.adapters.engines.dialects import Dialect
from henka.adapters.engines.dialects.uci import Uci
from henka.adapters.engines.replies import RESIGN, WIN, Reply, SearchInfo
from henka.engine import Board, Move

from .findings import Doubt, Failure
from .spelling import after_line, legal_move

# An engine that reports so many centipawns behind has a reason to resign.
_HOPELESS = -500
_COUNTS = ("depth", "seldepth", "time", "nodes", "nps", "hashfull", "multipv", "currmovenumber", "cpuload", "tbhits")
_KEYWORDS = (*_COUNTS, "score", "pv", "currmove", "wdl", "refutation", "currline", "lowerbound", "upperbound")


class Answer(NamedTuple):
    move: Move | None
    """None if it resigned, declared or had no move."""
    ponder: Move | None
    seconds: float
    reports: list[SearchInfo]

    @property
    def report(self) -> SearchInfo | None:
        """The last exact one on the best line."""
        return next((report for report in reversed(self.reports) if report.scores_the_move), None)


def read_answer(dialect: Dialect, board: Board, reply: Reply, reports: list[SearchInfo], is_level: bool) -> Answer:
    """Resigning a level position is a fault in disguise."""
    answer = Answer(None, None, reply.seconds, reports)
    word, said, where = dialect.move_word, reply.move, dialect.spell_board(board)
    if not said:
        raise Failure(f"{word} names no move")
    if not board.legal_moves:
        if said not in dialect.no_move:
            right = " or ".join(dialect.no_move)
            raise Failure(f"{word} {excerpt(said, 40)} should be {right}: there is no move in {where}")
        return answer
    if dialect.has_declaration and said == WIN:
        if not board.can_declare():
            raise Failure(f"its claim to win is a false declaration in {where}")
        return answer
    if dialect.has_declaration and said == RESIGN:
        if is_level and not (answer.report and answer.report.score <= _HOPELESS):
            raise Failure(f"resigned a level position, {where}")
        return answer
    move = legal_move(dialect, board, said, word)
    if reply.ponder is None or reply.ponder in Uci.no_move:
        return answer._replace(move=move)
    if not reply.ponder:
        raise Failure("the word ponder is followed by no move")
    expected = legal_move(dialect, after_line(dialect, board, [said], word), reply.ponder, "the ponder move")
    return answer._replace(move=move, ponder=expected)


def check_line(dialect: Uci, board: Board, line: bytes) -> None:
    """Check a line that came during a search of the board."""
    words = list(takewhile(lambda word: word != "string", line.decode(errors="replace").split()))
    if words[0] != "info":
        raise Doubt(f"printed a line that is not {dialect.title}: {excerpt(line, 60)}")
    for index, word in enumerate(words):
        if word not in _KEYWORDS:
            continue
        operands = list(takewhile(lambda operand: operand not in _KEYWORDS, words[index + 1 :]))
        if word in _COUNTS and not re.fullmatch(r"-?\d+", "".join(operands[:1])):
            raise Failure(f"{word} is not followed by a whole number in: {excerpt(line, 100)}")
        if word == "score" and not re.fullmatch(dialect.score_form, " ".join(operands[:2])):
            raise Failure(f"score is not followed by cp N or mate N in: {excerpt(line, 100)}")
        if word == "pv" and board.legal_moves:
            after_line(dialect, board, operands, f"in pv {excerpt(' '.join(operands), 100)},")
