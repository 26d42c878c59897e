"""Openings from records: a file, or a folder or pattern of files."""

import hashlib
import random
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.record_paths import expand
from henka.adapters.common.text import excerpt
from henka.adapters.match.settings import OpeningSettings, Rules
from henka.engine import Board
from henka.engine.records import Record, RecordError, split_records
from henka.engine.records.loading import Warn, load_text
from henka.engine.records.reading import RecordText
from henka.engine.records.record import UNFINISHED

# So many openings are read before a match begins. Each of the others is read when its turn comes.
CHECKED_AT_ONCE = 1000


class Opening(NamedTuple):
    start: str  # an SFEN, or a FEN in MORE10
    moves: tuple[str, ...] = ()


class Book:
    """The openings of a file in playing order. After the last comes the first again. A bad one is a `UsageError`."""

    def __init__(self, settings: OpeningSettings, rules: Rules, seed: int, warn: Warn | None = None) -> None:
        self._plies, self._rules = settings.plies, rules
        self.files = [
            path / "games.jsonl" if path.is_dir() else path for path in map(Path, expand([str(settings.file)]))
        ]
        self._texts = [text for path in self.files for text in _split(path, settings.encoding, warn)]
        if not self._texts:
            raise UsageError(f"{settings.file} holds no opening")
        if settings.start > len(self):
            raise UsageError(f"--openings start={settings.start}, but {settings.file} holds only {len(self)}")
        self.has_whole_games = False
        self._first = [self._read(index) for index in range(min(len(self), CHECKED_AT_ONCE))]
        self._order = list(range(len(self)))
        if settings.shuffled:
            # Unlike `shuffle`, `random` is promised to give the same numbers in every Python release.
            generator = random.Random(seed)
            self._order.sort(key=lambda _: generator.random())
        self._skipped = settings.start - 1

    def __len__(self) -> int:
        return len(self._texts)

    def get(self, number: int) -> Opening:
        return self._at(self._order[(self._skipped + number - 1) % len(self)])

    def check(self, count: int | None) -> None:
        """Refuse now a bad opening among the first that a match of so many will play."""
        for number in range(1, min(count or len(self), len(self), CHECKED_AT_ONCE) + 1):
            self.get(number)

    def digest(self, *, is_whole: bool = False) -> str:
        """Name the book by its first openings, not by its path or its bytes: it may move or be saved anew."""
        openings = map(self._at, range(len(self))) if is_whole else self._first
        text = "\n".join(" ".join((opening.start, *opening.moves)) for opening in openings)
        return hashlib.sha256(text.encode()).hexdigest()

    def _at(self, index: int) -> Opening:
        return self._first[index] if index < len(self._first) else self._read(index)

    def _read(self, index: int) -> Opening:
        text = self._texts[index]
        try:
            record = text.read(self._rules.variant, self._plies)
            opening = _opening_of(record, self._rules)
        except RecordError as error:
            raise UsageError(f"{text.source}, line {error.line}: {excerpt(error.cause)}") from None
        except ValueError as error:
            raise UsageError(f"{text.source}, line {text.line}: {excerpt(str(error))}") from None
        self.has_whole_games |= record.ending.result != UNFINISHED and bool(record.plies)
        return opening


def _split(path: Path, encoding: str | None, warn: Warn | None) -> list[RecordText]:
    try:
        return list(split_records(load_text(path, encoding, warn), str(path), join_lines=False))
    except RecordError as error:
        raise UsageError(f"cannot read the openings {path}: {error.cause}") from None
    except OSError as error:
        raise UsageError(f"cannot read the openings {path}: {error.strerror}") from None


def _opening_of(record: Record, rules: Rules) -> Opening:
    try:
        board = Board(rules.variant, record.start)
    except ValueError:
        if record.variant == rules.variant:
            raise
        raise ValueError(f"this is a game of {record.variant}, and the match has --variant {rules.variant}") from None
    start, moves = board.sfen(), record.moves
    advice = "; --openings plies=N cuts it short" if moves else ""
    for move in moves:
        if board.outcome():
            break
        board.push(move)
    if outcome := board.outcome():
        raise ValueError(f"the game is already over ({outcome.reason}){advice}")
    if 0 < rules.last_ply(len(moves)) <= len(moves):
        raise ValueError(f"its {len(moves)} moves leave none to play under --max-plies {rules.max_plies}{advice}")
    return Opening(start, tuple(moves))
