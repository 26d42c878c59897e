"""What an engine says in a search, held to the protocol and the rules."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from henka.adapters.common.text import excerpt
from henka.adapters.engines.replies import SearchInfo, read_info
from henka.engine import Board, Move

from .findings import Doubt, Failure
from .spelling import after_line, legal_move, spell_board

NO_MOVE = {"usi": ("resign",), "uci": ("(none)", "0000")}
# An engine that reports so many centipawns behind has a reason to resign.
_HOPELESS = -500
_COUNTS = ("depth", "seldepth", "time", "nodes", "nps", "hashfull", "multipv", "currmovenumber", "cpuload", "tbhits")
_KEYWORDS = (*_COUNTS, "score", "pv", "currmove", "wdl", "refutation", "currline", "lowerbound", "upperbound")
_SCORES = {"usi": re.compile(r"cp [-+]?\d+|mate (?:[-+]?\d+|[-+])"), "uci": re.compile(r"(?:cp|mate) [-+]?\d+")}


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


def read_answer(
    protocol: str, board: Board, words: list[str], lines: Sequence[bytes], seconds: float, is_level: bool
) -> Answer:
    """`words` follow `bestmove`, and `lines` came before it. Resigning a level position is a fault in disguise."""
    answer = Answer(None, None, seconds, [report for line in lines if (report := read_info(protocol, line))])
    if not words:
        raise Failure("bestmove names no move")
    said, where = words[0], spell_board(protocol, board)
    if not board.legal_moves:
        if said not in NO_MOVE[protocol]:
            right = " or ".join(NO_MOVE[protocol])
            raise Failure(f"bestmove {excerpt(said, 40)} should be {right}: there is no move in {where}")
        return answer
    if protocol == "usi" and said == "win":
        if not board.can_declare():
            raise Failure(f"bestmove win is a false declaration in {where}")
        return answer
    if protocol == "usi" and said == "resign":
        if is_level and not (answer.report and answer.report.score <= _HOPELESS):
            raise Failure(f"resigned a level position, {where}")
        return answer
    move = legal_move(protocol, board, said, "bestmove")
    if words[1:2] != ["ponder"] or words[2:3] in (["(none)"], ["0000"]):
        return answer._replace(move=move)
    if len(words) < 3:
        raise Failure("the word ponder is followed by no move")
    reply = legal_move(protocol, after_line(protocol, board, [said], "bestmove"), words[2], "the ponder move")
    return answer._replace(move=move, ponder=reply)


def check_line(protocol: str, board: Board, line: bytes) -> None:
    """Check a line that came during a search of the board."""
    words = list(takewhile(lambda word: word != "string", line.decode(errors="replace").split()))
    if words[0] != "info":
        raise Doubt(f"printed a line that is not {protocol.upper()}: {excerpt(line, 60)}")
    for index, word in enumerate(words):
        if word not in _KEYWORDS:
            continue
        operands = list(takewhile(lambda operand: operand not in _KEYWORDS, words[index + 1 :]))
        if word in _COUNTS and not re.fullmatch(r"-?\d+", "".join(operands[:1])):
            raise Failure(f"{word} is not followed by a whole number in: {excerpt(line, 100)}")
        if word == "score" and not _SCORES[protocol].fullmatch(" ".join(operands[:2])):
            raise Failure(f"score is not followed by cp N or mate N in: {excerpt(line, 100)}")
        if word == "pv" and board.legal_moves:
            after_line(protocol, board, operands, f"in pv {excerpt(' '.join(operands), 100)},")
