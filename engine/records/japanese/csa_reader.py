"""Reads the Computer Shogi Association's format, up to version 3.0."""

import functools
import re
from collections.abc import Iterator

from ...pieces import SIDES, Side
from ...text import quoted
from ..errors import NO_GAME
from ..record import DRAW, WINS, Record
from .diagram import FULL_SET
from .endings import CSA_ENDINGS
from .handicaps import EVEN_GAME, STARTS
from .headers import CSA_TAGS, set_tag
from .line_reader import LineReader
from .notation import Wording, square_at
from .patterns import run_reader
from .referee import Referee

KINDS = {
    "FU": "P", "KY": "L", "KE": "N", "GI": "S", "KI": "G", "KA": "B", "HI": "R", "OU": "K",
    "TO": "+P", "NY": "+L", "NK": "+N", "NG": "+S", "UM": "+B", "RY": "+R",
}  # fmt: skip
SIGNS = "+-"
_KIND = "|".join(KINDS)
# N-7g and P-7f are Western moves.
SIGNATURE = (
    r"'CSA |V\d(?:\.\d)?[^\S\n]*+$|N\+|N-(?!\d[a-i\d]\b)|\$[A-Z_+-]++:|PI(?:\d\d[A-Z]{2})*+[^\S\n]*+(?:,|$)"
    rf"|P[1-9][^\S\n]*+(?:\*|[+-](?:{_KIND}))|P[+-]\d\d(?:{_KIND})|[+-]\d{{4}}(?:{_KIND})"
)
MOVE = re.compile(rf"([+-])(00|[1-9]{{2}})([1-9]{{2}})({_KIND})")
_TIME = re.compile(r"T(\d{1,9}(?:\.\d{0,20})?|\.\d{1,20})")
_VERSION = re.compile(r"V[\d.]+")
_CELL = re.compile(rf"\*|([+-])({_KIND})")
_PLACING = re.compile(rf"(00|[1-9]{{2}})({_KIND})|00AL")
_NOISE = re.compile(r"(?:CSA )?encoding=|P[1-9][-+ ]|P[+-]00|[+-]$")  # a server ends a game with its diagram
_SUMMARY = re.compile(r"summary:([^:]*):(.*) (win|lose|draw):(.*) (?:win|lose|draw)")
# The endings of shogi-server, which has no % line for some.
_SERVER_REASONS = {
    "toryo": "resignation",
    "time up": "time",
    "kachi": "declaration",
    "illegal kachi": "false-declaration",
    "sennichite": "repetition",
    "oute_sennichite": "perpetual-check",
    "max_moves": "max-plies",
    "abnormal": "crash",
} | dict.fromkeys(("illegal move", "uchifuzume", "oute_kaihimore"), "illegal-move")
_LANDMARK = re.compile(
    r"^[^\S\n]*+(?:(?P<slash>/[^\S\n]*+$)|(?P<turn>[+-][^\S\n]*+(?:,|$))|V\d|N[+-]|PI|P1|'CSA )"
    # The moves, times and comments that follow need no visit of their own.
    r"(?:\n(?:[-+]\d|T|'\*).*+)*+",
    re.MULTILINE,
)
# Servers spell out the even game's board, which takes as long to read as a hundred moves.
_BACK_RANK = "-KY-KE-GI-KI-OU-KI-GI-KE-KY"
_EVEN_RANKS = [_BACK_RANK, " * -HI *  *  *  *  * -KA * ", "-FU" * 9, *[" * " * 9] * 3, "+FU" * 9]
_EVEN_RANKS += [" * +KA *  *  *  *  * +HI * ", _BACK_RANK.replace("-", "+")]
_EVEN_ROWS = re.compile(
    "\n" + "".join(f"P{rank}{re.escape(row.rstrip())} *\n" for rank, row in enumerate(_EVEN_RANKS, 1))
)
_STATEMENT = re.compile(r"^[^\S\n]*+[^\s']", re.MULTILINE)


def split(text: str) -> Iterator[tuple[int, str]]:
    """A slash separates games. Files that were simply put together have none, so a new heading does too."""
    start, has_turn = 0, False
    for found in _LANDMARK.finditer(text):
        if found["turn"]:
            has_turn = True
        elif found["slash"] or has_turn:
            if _STATEMENT.search(text, start, found.start()):
                yield start, text[start : found.start()]
            start, has_turn = found.end("slash") if found["slash"] else found.start(), False
    if _STATEMENT.search(text, start):
        yield start, text[start:]


def read(text: str, _variant: str, wanted_plies: int | None) -> Record:
    if rows := _EVEN_ROWS.search(text, 0, text.find("\n+") + 1):
        text = text.replace(rows[0], "\nPI" + "\n" * 9, 1)
    return _Reader(wanted_plies).read(text)


@functools.lru_cache(maxsize=1 << 15)
def parse_wording(text: str) -> Wording:
    if not (found := MOVE.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not a move")
    sign, origin, target, name = found.groups()
    drops = origin == "00"
    return Wording(text, _side(sign), square_at(target), KINDS[name], "" if drops else square_at(origin), drops=drops)


class _Reader(LineReader):
    _runs = run_reader(KINDS, is_csa=True)

    def _take(self, line: str) -> None:
        """A line may hold several statements. A name, a tag or a comment takes the rest of it, commas and all."""
        if "," not in line and line[0] not in "'N$":
            return self._take_statement(line)
        start = 0
        while start < len(line):
            if line[start] in "'N$":
                return self._take_text(line[start:])
            end = line.find(",", start)
            end = len(line) if end < 0 else end
            if statement := line[start:end].strip():
                if statement[0] in "'N$":
                    return self._take_text(line[start:].lstrip())
                self._take_statement(statement)
            start = end + 1

    def _complete_diagram(self, first_mover: Side | None) -> None:
        self._diagram.turn = first_mover
        if not self._diagram_line:
            if first_mover is None:
                raise ValueError(NO_GAME)
            self._diagram.set_board(STARTS[EVEN_GAME])

    def _take_text(self, text: str) -> None:
        if text[0] == "'":
            self._take_comment(text[1:])
        elif text[0] == "$" and ":" in text:
            key, _, value = text[1:].partition(":")
            set_tag(self._heading.tags, CSA_TAGS, key.strip(), value.strip())
        elif text.startswith("N+"):
            self._heading.first = text[2:].strip()
        elif text.startswith("N-"):
            self._heading.second = text[2:].strip()
        else:
            raise ValueError(f"{quoted(text)} is no statement of CSA")

    def _take_comment(self, text: str) -> None:
        if text.startswith("$END_TIME:"):
            self._take_text(text)
        elif self._game and (summary := _SUMMARY.fullmatch(text[:1000])) and summary[1] in _SERVER_REASONS:
            self._take_summary(self._game, *summary.groups())
        elif not _NOISE.match(text):
            self._comment(text.removeprefix("*"))

    def _take_summary(self, game: Referee, word: str, name: str, verdict: str, other_name: str) -> None:
        players = (game.record.first, game.record.second)
        if verdict == "draw":
            game.end(DRAW, _SERVER_REASONS[word])
        elif name != other_name and name in players:
            game.end(WINS[players.index(name) ^ (verdict == "lose")], _SERVER_REASONS[word])

    def _take_statement(self, statement: str) -> None:
        first = statement[0]
        if first in SIGNS and len(statement) > 1:
            wording = parse_wording(statement)
            (self._game or self._begun(wording.side)).attempt(wording, self.number)
        elif first == "T" and (time := _TIME.fullmatch(statement)):
            if timed := (self._game or self._begun()).latest:
                timed.time = round(1000 * float(time[1]))
        elif first == "%":
            self._take_ending(statement[1:])
        elif self._game:
            raise ValueError(f"{quoted(statement)} is no move, time or ending of CSA")
        elif first in SIGNS:
            self._begun(_side(first))
        elif first == "P" and len(statement) > 1 and statement[1] in "I+-123456789":
            self._diagram_line = self._diagram_line or self.number
            self._take_pieces(statement[1], "".join(statement[2:].split()))
        elif not _VERSION.fullmatch(statement):
            raise ValueError(f"{quoted(statement)} is no statement of CSA")

    def _take_ending(self, word: str) -> None:
        game = self._begun()
        if word in ("+ILLEGAL_ACTION", "-ILLEGAL_ACTION"):
            result, reason = WINS[_side(word[0]).opponent], "illegal-move"
        elif word in CSA_ENDINGS:
            verdict, reason = CSA_ENDINGS[word]
            result = verdict.result(game.board.turn)
        else:
            raise ValueError(f"{quoted('%' + word)} is no ending of CSA")
        if word != "MATTA" and not game.has_ended:
            game.end(result, reason)

    def _take_pieces(self, lead: str, text: str) -> None:
        diagram = self._diagram
        if unknown := text and (_CELL if lead.isdigit() else _PLACING).sub("", text):
            raise ValueError(f"{quoted(unknown)} is no piece of the position")
        if lead.isdigit():
            row = [(_side(sign), KINDS[name]) if sign else None for sign, name in _CELL.findall(text)]
            return diagram.set_row(int(lead) - 1, row)
        if lead == "I":
            diagram.set_board(STARTS[EVEN_GAME])
        for place, name in _PLACING.findall(text):
            if lead == "I":
                removed = diagram.pieces.pop(square_at(place), None) if place.strip("0") else None
                if not removed or removed[1] != KINDS[name]:
                    raise ValueError(f"the start has no {name or 'AL'} on {place or '00'} to take away")
            elif not place:
                diagram.takes_the_rest = _side(lead)
            elif place == "00" and KINDS[name] in FULL_SET:
                diagram.hands[_side(lead)][KINDS[name]] += 1
            elif place == "00" or square_at(place) in diagram.pieces:
                raise ValueError(f"there is no room for {name} on {place}")
            else:
                diagram.pieces[square_at(place)] = (_side(lead), KINDS[name])


def _side(sign: str) -> Side:
    return SIDES[SIGNS.index(sign)]
