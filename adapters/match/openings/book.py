"""Openings from a file."""

import hashlib
import random
import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.text import excerpt
from henka.adapters.match.settings import OpeningSettings, Rules
from henka.engine import Board
from henka.engine.notation import split_position_command
from henka.engine.text import read_text, without_marks

_KEYWORDS = ("position", "startpos", "sfen", "fen", "moves")


class Opening(NamedTuple):
    start: str  # an SFEN, or a FEN in MORE10
    moves: tuple[str, ...] = ()


class Book:
    """The openings of a file, all checked at once, in playing order. After the last comes the first again."""

    def __init__(self, settings: OpeningSettings, rules: Rules, seed: int) -> None:
        assert settings.file
        try:
            lines = re.split(r"\r\n?|\n", without_marks(read_text(settings.file)))
        except ValueError as error:
            raise UsageError(f"cannot read the openings {settings.file}: {error}") from None
        except OSError as error:
            raise UsageError(f"cannot read the openings {settings.file}: {error.strerror}") from None
        self._openings = []
        for number, line in enumerate(lines, 1):
            # Remarks follow `#`, and EPD operations `;`. A spreadsheet may have quoted the line.
            words = line.partition("#")[0].partition(";")[0].strip().strip('"').split()
            try:
                if words:
                    self._openings.append(_read_opening(words, rules, settings.plies))
            except ValueError as error:
                raise UsageError(f"{settings.file}, line {number}: {excerpt(str(error))}") from None
        if not self._openings:
            raise UsageError(f"{settings.file} holds no opening")
        if settings.start > len(self):
            raise UsageError(f"--openings start={settings.start}, but {settings.file} holds only {len(self)}")
        # The openings name the book, not its path or its bytes: it may move or be saved anew.
        text = "\n".join(" ".join((opening.start, *opening.moves)) for opening in self._openings)
        self.digest = hashlib.sha256(text.encode()).hexdigest()
        if settings.shuffled:
            # Unlike `shuffle`, `random` is promised to give the same numbers in every Python release.
            generator = random.Random(seed)
            self._openings.sort(key=lambda _: generator.random())
        self._skipped = settings.start - 1

    def __len__(self) -> int:
        return len(self._openings)

    def get(self, number: int) -> Opening:
        return self._openings[(self._skipped + number - 1) % len(self)]


def _read_opening(words: Sequence[str], rules: Rules, plies: int | None) -> Opening:
    words = [word.lower() if word.lower() in _KEYWORDS else word for word in words]
    # A book's line may leave out both `position` and `sfen`.
    words = list(dropwhile(lambda word: word in ("position", "sfen", "fen"), words))
    position, listed = split_position_command(words if words[:1] == ["startpos"] else ["sfen", *words])
    if not position:
        raise ValueError("expected a position or `startpos`")
    board = Board(rules.variant, position)
    start = board.sfen()
    moves = []
    for number, text in enumerate(listed[:plies], 1):
        if board.outcome():
            break
        try:
            move = board.parse_move(text)
        except ValueError as error:
            raise ValueError(f"move {number}: {error}") from None
        moves.append(move.usi())
        board.push(move)
    if outcome := board.outcome():
        raise ValueError(f"the game is already over ({outcome.reason})")
    if 0 < rules.max_plies <= len(moves):
        raise ValueError(f"its {len(moves)} moves leave none to play under --max-plies {rules.max_plies}")
    return Opening(start, tuple(moves))
