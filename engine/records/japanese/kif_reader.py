"""Reads KIF and KI2, which differ only in how they write a move."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ...pieces import Side
from ...text import quoted
from ..errors import RecordError
from ..record import UNFINISHED, WINS, Record
from .diagram import KINDS, NUMERALS
from .endings import DEEDS_OF_THE_LAST_MOVER, KIF_ENDINGS, LOST, OTHER_KIF_ENDINGS
from .handicaps import EVEN_GAME, starts_named
from .headers import KIF_TAGS, set_tag
from .line_reader import LineReader
from .notation import MARKS, MOVE, parse_wording
from .patterns import run_reader
from .referee import Referee

_SIDES = {"先": Side.FIRST, "下": Side.FIRST, "後": Side.SECOND, "上": Side.SECOND}
_SIDE = f"[{''.join(_SIDES)}]手"
_MARKS = "".join(MARKS)
_ENDINGS = KIF_ENDINGS | OTHER_KIF_ENDINGS
_BARE_MOVE = rf"(?:[1-9１-９][1-9１-９{NUMERALS}]|同)[^\S\n]*+(?:{'|'.join(KINDS)})"
# Keys that say something of the game itself, so that no tag may have them.
STRUCTURAL_KEY = re.compile(rf"手合割|変化|{_SIDE}(?:の持ち?駒)?")
KEY = re.compile(r"(?!まで|手数[-＝=]|同)[^\W\d][^：:\n]{0,39}+")
SIGNATURE = (
    rf"#KI[F2]|(?:{STRUCTURAL_KEY.pattern}|{'|'.join(KIF_TAGS)})[^\S\n]*+[：:]|手数--|\|[ v]?[・{''.join(KINDS)}]"
    rf"|(?:\d++[^\S\n]++)?[{_MARKS}]?{_BARE_MOVE}"
)

_HEADER = re.compile(rf"({KEY.pattern})[：:](?!//)(.*)")
_NUMBERED = re.compile(
    r"(\d{1,6})\s++([^(（+#*]*+(?:[(（]\d\d[)）])?)\s*+"  # the number and the move
    r"(?:[(（]([^/)）]*+)[^)）]*+[)）]\s*+){0,2}(\+?)"  # its time, the total, and the sign of a variation
    r"\s*+(?:#.*|\*(.*))?"
)
_FIRST_MOVE = re.compile(r"1 +[１-９][一二三四五六七八九]")
_LONGEST_FIRST = sorted(_ENDINGS, key=len, reverse=True)
_LISTED_ENDING = re.compile(rf"([{_MARKS}]?)\s*+({'|'.join(_LONGEST_FIRST)})(?:\s++|$)")
_DURATION = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):\s*(\d\d?(?:\.\d+)?)")
_MOVE_LIST = re.compile(rf"[{_MARKS}]|{_BARE_MOVE}")
_LISTED_MOVE = re.compile(rf"({MOVE.pattern})[\s、,]*+")
_CELL = re.compile(rf"([vV^]?)([・･*]|{'|'.join(KINDS)})")
_IN_HAND = re.compile(rf"([歩香桂銀金角飛])(?:(\d\d?)|(十?)([{NUMERALS}]?))")
_MOVES_BEFORE = re.compile(r"手数[＝=]\s*+(\d{1,6})(.*)")
_WINNER = re.compile(rf"({_SIDE})(?:(?!{_SIDE})\w)*?(勝|負|敗)")
_COUNT = re.compile(r"まで\s*+(\d{1,6})\s*+手")
_FRAME = re.compile(r"\+-+\+$|[9９]\s*[8８]\s*[7７]\s*[6６]\s*[5５]|手数-|盤面[反回]転")
_LANDMARK = re.compile(
    rf"^[^\S\n]*+(?:(?P<body>\d++[^\S\n]++[^\d\s]|\d++[^\S\n]++\d\S|[{_MARKS}]|まで|変化[：:]|手数-|{_BARE_MOVE})"
    # The lines that follow need no visit of their own.
    r"(?:.*+(?:\n *+(?:(?!1 )[0-9]++ ++[１-９同]|[▲△*]).*+)++)?"
    rf"|(?P<banner>#KI[F2])|(?P<row>\|)|(?P<key>{KEY.pattern})[：:](?!//))",
    re.MULTILINE,
)
_NUMBER_ONE = re.compile(r"\s*+[1１]\s")
_LATER_NUMBER = re.compile(r"^[^\S\n]*+(?![1１]\s)\d", re.MULTILINE)


def split(text: str) -> Iterator[tuple[int, str]]:
    """Neither format has a separator. A game begins with a banner, or with headers or move 1 after another's moves."""
    start, has_body, has_diagram, is_past_move_one = 0, False, False, False
    keys: set[str] = set()
    cut = None  # where the next game begins, if what follows turns out to be one
    for found in _LANDMARK.finditer(text):
        kind, key = found.lastgroup, found["key"]
        if kind == "body":
            if cut is None and is_past_move_one and _NUMBER_ONE.match(found[0]):
                cut, keys = found.start(), set()
            goes_on = is_past_move_one and cut is None and not found["body"].startswith("変化")
            is_past_move_one = goes_on or bool(_LATER_NUMBER.search(found[0]))
        if kind == "body" and cut is None:
            has_body = True
            continue
        begins_anew = (kind == "banner" and (keys or has_diagram)) or (key and has_diagram and key in keys)
        if cut is None and (has_body or begins_anew):
            cut, keys = found.start(), set()
        if cut is not None and (kind != "key" or STRUCTURAL_KEY.fullmatch(key)):
            yield start, text[start:cut]
            start, cut, has_diagram = cut, None, False
            has_body = kind == "body"
            is_past_move_one &= has_body
        has_diagram |= kind == "row"
        keys.add(key or "")
        keys.discard("")
    yield start, text[start:]


def read(text: str, _variant: str, wanted_plies: int | None) -> Record:
    try:
        return _Reader(wanted_plies).read(text)
    except _AmbiguousHandicap as doubt:
        records = []
        for start in doubt.starts:
            with suppress(RecordError):
                records.append(_Reader(None, start).read(text))
        if len(records) != 1:
            raise
        return _Reader(wanted_plies, records[0].start).read(text)


class _AmbiguousHandicap(RecordError):
    """Programs differ on the name. The moves may yet tell."""

    starts: list[str]


class _Reader(LineReader):
    _handicap, _handicap_line = EVEN_GAME, 0
    _runs = run_reader(KINDS, is_csa=False)

    def __init__(self, wanted_plies: int | None, start: str = "") -> None:
        super().__init__(wanted_plies)
        self._start = start

    @property
    def _is_lishogis(self) -> bool:
        return "lishogi" in self._heading.tags.get("Site", "").lower()

    def _begins_the_moves(self, line: str) -> bool:
        if self._diagram_line or not _FIRST_MOVE.match(line):
            return False
        self._first_number = 1
        return True

    def _take(self, line: str) -> None:
        first = line[0]
        if first.isdigit() and (numbered := _NUMBERED.fullmatch(line)) and not (first in "9９" and _FRAME.match(line)):
            self._take_numbered(*numbered.groups())
        elif first in "#&":
            pass
        elif line.startswith("まで"):
            self._take_summary(line)
        elif first == "*":
            self._comment(line[1:])
        elif _MOVE_LIST.match(line) or (line in _ENDINGS and self._game and not self._game.has_ended):
            self._take_move_list(line)
        elif _FRAME.match(line):
            pass
        elif header := _HEADER.fullmatch(line):
            self._take_header(header[1].rstrip(), header[2].strip())
        elif self._game and not self._game.has_ended:
            raise ValueError(f"{quoted(line)} is no move, comment or header of KIF")
        elif self._game:
            self._comment(line)
        elif first == "|":
            self._take_row(line)
        elif re.fullmatch(f"{_SIDE}番", line):
            self._diagram.turn = _SIDES[first]
        elif before := _MOVES_BEFORE.match(line):
            self._diagram.plies_before = int(before[1])
            last_move = MOVE.search(before[2][:40])
            self._first_target = parse_wording(last_move[0]).target if last_move else ""
        elif re.match(r"\d+\s", line):
            raise ValueError(f"{quoted(line)} is not a move")
        else:
            self._comment(line)

    def _complete_diagram(self, first_mover: Side | None) -> None:
        diagram = self._diagram
        if diagram.ranks:
            diagram.turn = first_mover if diagram.turn is None else diagram.turn
            return
        starts = [self._start] if self._start else starts_named(self._handicap, self._is_lishogis)
        handicap = f"the handicap {quoted(self._handicap)}"
        if not starts:
            raise RecordError(f"{handicap} is unknown, and there is no diagram", self._handicap_line)
        if len(starts) > 1:
            doubt = _AmbiguousHandicap(f"{handicap} has a left and a right form; add a diagram", self._handicap_line)
            doubt.starts = starts
            raise doubt
        diagram.set_board(starts[0])

    def _take_header(self, key: str, value: str) -> None:
        if not STRUCTURAL_KEY.fullmatch(key):
            set_tag(self._heading.tags, KIF_TAGS, key, value)
        elif key == "変化":
            self._take_variation(value)
        elif key == "手合割":
            self._handicap, self._handicap_line = value or EVEN_GAME, self.number
        elif key.endswith("駒"):
            self._take_hand(_SIDES[key[0]], value)
        elif _SIDES[key[0]]:
            self._heading.second = value
        else:
            self._heading.first = value

    def _take_hand(self, side: Side, text: str) -> None:
        if text.startswith("残り"):
            self._diagram.takes_the_rest = side
        elif text not in ("なし", "無し"):
            if unknown := _IN_HAND.sub("", text).strip():
                raise ValueError(f"{quoted(unknown)} is no piece that can be in hand")
            for name, digits, ten, numeral in _IN_HAND.findall(text):
                count = int(digits) if digits else 10 * bool(ten) + (NUMERALS.index(numeral) + 1 if numeral else 0) or 1
                self._diagram.hands[side][KINDS[name]] += count

    def _take_row(self, line: str) -> None:
        cells = "".join(line[1:].partition("|")[0].split())
        if unknown := _CELL.sub("", cells):
            raise ValueError(f"unknown piece {quoted(unknown)} in the diagram")
        row = [
            (Side(mark in ("v", "V")), KINDS[name]) if name in KINDS else None for mark, name in _CELL.findall(cells)
        ]
        self._diagram.set_row(len(self._diagram.ranks), row)
        self._diagram_line = self._diagram_line or self.number

    def _take_numbered(self, number: str, words: str, time: str | None, fork: str, comment: str | None) -> None:
        words = words.rstrip()
        # MyShogi has no word for a foul, and leaves it to the summary.
        wording = None if words in _ENDINGS or (time and not words) else parse_wording(words)
        game = self._game or self._begun(wording and wording.side)
        if self._first_number is None:
            # After a diagram, the numbers may go on from those of its game.
            self._first_number = int(number) if self._diagram_line else 1
        if fork:
            game.mark_fork(game.length)
        # A number that is too low is a slip in real files, but one that is too high means lost moves.
        if int(number) > (expected := game.length + self._first_number) and game.latest is not game.line.ending:
            raise ValueError(f"move {number} stands where move {expected} should")
        if wording:
            game.attempt(wording, self.number)
        elif not game.has_ended:
            self._end(game, words or "中断", game.board.turn)
        if time and (timed := game.latest):
            timed.time = _milliseconds(time)
        if comment is not None:
            game.comment(comment)

    def _end(self, game: Referee, word: str, side: Side) -> None:
        verdict, reason = _ENDINGS[word]
        result = verdict.result(side)
        if word == "反則勝ち" and self._is_lishogis and not game.holds_a_foul:
            # lishogi leaves the illegal move out, and writes this word whoever is to move.
            outcome = game.board.outcome()
            result = outcome.result() if outcome else LOST.result(side)
        game.end(result, reason)

    def _take_move_list(self, line: str) -> None:
        position = 0
        while found := _LISTED_MOVE.match(line, position):
            wording = parse_wording(found[1])
            (self._game or self._begun(wording.side)).attempt(wording, self.number)
            if (position := found.end()) == len(line):
                return
        if found := _LISTED_ENDING.match(line, position):
            game, position = self._begun(), found.end()
            self._end(game, found[2], Side(found[1] in MARKS[1]) if found[1] else game.board.turn)
        rest = line[position:]
        if rest.startswith("まで"):
            self._take_summary(rest)
        elif rest.startswith("*"):
            self._comment(rest[1:])
        elif rest:
            raise ValueError(f"{quoted(rest.split(maxsplit=1)[0])} is not a move")

    def _take_summary(self, line: str) -> None:
        """Read a line such as まで76手で後手の勝ち. It tells the winner more plainly than a numbered ending does."""
        game = self._begun()
        ending = game.line.ending
        result, reason = ending.result, ending.reason
        if word := next((word for word in _LONGEST_FIRST if word in line and word != "中断"), ""):
            verdict, its_reason = _ENDINGS[word]
            # 先手の詰み may be a mate by Sente or of Sente.
            if its_reason != "checkmate" and (doer := re.search(_SIDE, line)):
                side = _SIDES[doer[0][0]]
                result = verdict.result(side.opponent if word in DEEDS_OF_THE_LAST_MOVER else side)
            elif not reason:
                result = verdict.result(game.board.turn)
            reason = reason or its_reason
        if named := _WINNER.search(line[:80]):
            side = _SIDES[named[1][0]]
            winner = side if named[2] == "勝" else side.opponent
            if result == UNFINISHED and not reason and winner != game.board.turn:
                reason = "resignation"
            result = WINS[winner]
        # A count may take in the ending or a foul, and the untold moves before a diagram. More means lost moves.
        if (count := _COUNT.match(line)) and not self._diagram_line and int(count[1]) > game.length + 1:
            raise ValueError(f"the summary ends at move {int(count[1])}, and the moves at {game.length}")
        game.end(result, reason)

    def _take_variation(self, text: str) -> None:
        game = self._begun()
        if not (found := re.match(r"(\d{1,6})\s*手", text)):
            raise ValueError(f"the variation {quoted(text)} names no move number")
        if not game.branch_back(int(found[1]) - (self._first_number or 1)):
            raise ValueError(f"a variation begins at move {found[1]}, which the line before it does not reach")


def _milliseconds(text: str) -> int | None:
    if not (text := text.strip()):
        return None
    if not (found := _DURATION.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not a time")
    hours, minutes, seconds = found.groups("0")
    return 60_000 * (60 * int(hours) + int(minutes)) + round(1000 * float(seconds))
