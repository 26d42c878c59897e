"""The files of `--log`, `--pgnout` and `--epdout`, which may hold other matches' lines too."""

import functools
import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.journal import AppendedFile
from henka.adapters.common.output import Inputs, Output
from henka.adapters.common.text import printable
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.players.named_files import named_paths
from henka.adapters.match.settings import OutputFile, Settings
from henka.adapters.match.storage.folder import BUILDS, OWN_FILES, PGN, MatchFolder
from henka.adapters.match.storage.pgn_reader import read_movetext, split_games
from henka.engine import Board
from henka.engine.variant import get_variant


class _Format(NamedTuple):
    spell: Callable[[GameRecord], str]
    key: Callable[[GameRecord], Hashable]  # by which a game is found again in a file
    keys_in: Callable[[str], Iterable[Hashable]]
    gap: str  # between two games


class ExtraFiles:
    """Construction refuses a file that may not be written, and touches none."""

    def __init__(
        self, settings: Settings, openings: Iterable[Path], as_pgn: Callable[[GameRecord], str], cleanup: ExitStack
    ) -> None:
        self._settings, self._cleanup = settings, cleanup
        self._reads = Inputs([*openings, *(path for engine in settings.engines for path in named_paths(engine))])
        out, pgn = settings.out, settings.pgn
        is_own_pgn = out and pgn and pgn.path.resolve() == (out / PGN).resolve()
        named = {"--log": settings.log, "--pgnout": None if is_own_pgn else pgn, "--epdout": settings.epd}
        self._named = {flag: file for flag, file in named.items() if file}
        self._outputs = {flag: self._check(flag, file.path) for flag, file in self._named.items()}
        _refuse_options_on_own_files(settings)
        self._formats = {
            "--pgnout": _Format(as_pgn, _pgn_key, _pgn_keys, "\n\n"),
            "--epdout": _Format(_as_epd, _as_epd, lambda text: text.splitlines(keepends=True), "\n"),
        }
        self._exports: list[tuple[AppendedFile, _Format]] = []

    def open_log(self, is_new_match: bool) -> Callable[[str], None] | None:
        return self._open("--log", is_new_match).write if "--log" in self._named else None

    def open_exports(self, resumed: MatchFolder | None) -> None:
        """Add what a killed run had put in its journal, but not yet here."""
        for flag, format in self._formats.items():
            if flag in self._named:
                file, output = self._open(flag, not resumed), self._outputs[flag]
                if output and output.existed:
                    _complete(file, format, resumed)
                self._exports.append((file, format))

    def export(self, record: GameRecord) -> None:
        for file, format in self._exports:
            file.write(format.spell(record))

    def _check(self, flag: str, path: Path) -> Output | None:
        """Return None for a terminal or a pipe, where nothing can be lost."""
        if path.is_char_device() or path.is_fifo() or str(path) in ("/dev/stdout", "/dev/stderr"):
            return None
        settings, real = self._settings, path.resolve()
        if (out := settings.out) and any(real.is_relative_to((out / name).resolve()) for name in (*OWN_FILES, BUILDS)):
            raise UsageError(f"{flag} {path} is one of the match's own files")
        for other, file in self._named.items():
            if other != flag and file.path.resolve() == real:
                raise UsageError(f"{flag} and {other} both name {path}")
        return Output(path, force=True, reads=self._reads, flag=flag)

    def _open(self, flag: str, is_new_match: bool) -> AppendedFile:
        file: OutputFile = self._named[flag]
        if output := self._outputs[flag]:
            output.make_folder()
            if is_new_match and not file.appends:
                output.write([])
        try:
            return self._cleanup.enter_context(AppendedFile(file.path))
        except OSError as error:
            raise UsageError(f"cannot write {flag} {file.path}: {error.strerror}") from None


def _refuse_options_on_own_files(settings: Settings) -> None:
    """Any option may be an engine's log."""
    own = {(settings.out / name).resolve() for name in OWN_FILES} if settings.out else set()
    for engine in settings.engines:
        for name, value in engine.options:
            if Path(os.path.realpath(Path(engine.directory or "", os.path.expanduser(value)))) in own:
                raise UsageError(f"option.{name}={value} is one of the match's own files")


def _complete(file: AppendedFile, format: _Format, resumed: MatchFolder | None) -> None:
    """Append the games that a file lacks, and see that the next one will begin on a line of its own."""
    missing = ""
    if resumed:
        text = file.path.read_bytes().decode(errors="replace").replace("\r\n", "\n")
        if owed := _games_owed(resumed, format, Counter(format.keys_in(text))):
            games = list(filter(None, resumed.spelled(lambda game: format.spell(game) if game.game in owed else "")))
            missing = "".join(games)
            if torn := _overlap(text, games[0]):  # a game that was cut off is finished where it stands
                file.write(missing[torn:])
                return
    file.write(("" if _ends_a_line(file.path) else format.gap) + missing)


def _games_owed(folder: MatchFolder, format: _Format, held: Counter[Hashable]) -> set[int]:
    """Games before the first that a file holds were played before it was named."""
    owed, holds_any = set[int](), False
    for number, key in folder.spelled(lambda record: (record.game, format.key(record))):
        if held[key]:
            held[key] -= 1
            owed, holds_any = owed if holds_any else set(), True
        else:
            owed.add(number)
    return owed


def _overlap(text: str, game: str) -> int:
    """Return how much of a game's beginning stands on a text's last lines."""
    tail = "\n" + text[-len(game) :]
    return next((length for length in range(len(game) - 1, 0, -1) if tail.endswith("\n" + game[:length])), 0)


def _ends_a_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        return file.read() in (b"", b"\n")


def _pgn_key(record: GameRecord) -> Hashable:
    heading = str(record.game), printable(record.first), printable(record.second), record.started[:10].replace("-", ".")
    return hash((*heading, record.result, *map(_uci_spellings(record.variant), record.moves)))


def _pgn_keys(text: str) -> Iterator[Hashable]:
    for _, tags, movetext in split_games(text):
        read = read_movetext(movetext)
        yield hash((*map(tags.get, ("round", "white", "black", "date")), read.result, *read.moves))


@functools.cache
def _uci_spellings(variant: str) -> Callable[[str], str]:
    return functools.cache(get_variant(variant).uci_spelling)


def _as_epd(record: GameRecord) -> str:
    board = Board(record.variant, record.start)
    for move in record.moves:
        board.push(move)
    return board.fen() + "\n"
