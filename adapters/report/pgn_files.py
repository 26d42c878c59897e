"""A PGN file as a source: ours, or that of another manager such as fastchess or cutechess."""

import functools
import io
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from operator import itemgetter

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.output import STDIN
from henka.adapters.common.progress import Progress, write_lines
from henka.adapters.common.text import excerpt
from henka.adapters.match.game.record import RESULTS
from henka.adapters.match.stats.counted_game import CountedGame, Moves
from henka.adapters.match.storage.pgn_reader import Movetext, PgnGame, read_movetext, split_games
from henka.engine import VARIANTS
from henka.engine.records import RecordError
from henka.engine.records.loading import MAX_FILE_BYTES, read_stream
from henka.engine.text import without_marks
from henka.engine.variant import get_variant

from .source import LineOf, Source, SourceGame, identity_of

MOST_ENGINES = 200
PART_BYTES = 16 << 20
_REASONS = {
    "time forfeit": "time",
    "illegal move": "illegal-move",
    "rules infraction": "illegal-move",
    "abandoned": "crash",
    "disconnect": "crash",
    "stalled connection": "stall",
}
# XBoard tells of a forfeit only in its last comment.
_REASONS_IN_WORDS = {
    " on time": "time",
    "illegal move": "illegal-move",
    "invalid move": "illegal-move",
    "exited unexpectedly": "crash",
    "false win claim": "false-declaration",
    "false draw claim": "false-declaration",
}
_FACT_TAGS = ("variant", *(f"{side}{tag}" for side in ("", "white", "black") for tag in ("limit", "timecontrol")))
_ROUND = re.compile(r"\d{1,15}")
_UCI_MOVE = re.compile(r"([a-i][1-9]|[A-Z]@)([a-i][1-9])([+a-z]?)")


def read_pgn(name: str, encoding: str | None, line_of: LineOf, progress: Progress) -> Source:
    source, broken_at = Source(name), None
    engines: dict[str, None] = {}
    headings: set[tuple[str | None, ...]] = set()
    rounds: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for game, line_number in _games(name, encoding, progress):
        if broken_at:
            cause = "the game breaks off, or leaves a { or ( open; mend or delete it"
            raise UsageError(f"{name}, line {broken_at}: {cause}")
        tags, movetext = game.tags, read_movetext(game.movetext)
        if movetext.result is None:
            broken_at = line_number  # the last one may be half written just now
        if movetext.result not in RESULTS:
            source.unfinished += 1
            continue
        try:
            counted = _counted(tags, movetext)
            if (heading := (counted.first, counted.second, *map(tags.get, _FACT_TAGS))) not in headings:
                headings.add(heading)
                _note_facts(source, tags, counted)
                engines |= {counted.first: None, counted.second: None}
            if len(engines) > MOST_ENGINES:
                raise ValueError(f"a report takes up to {MOST_ENGINES} players")
        except ValueError as error:
            raise UsageError(f"{name}, line {line_number}: {excerpt(str(error))}") from None
        is_henkas = "reason" in tags
        source.is_henkas &= is_henkas
        # Other managers give many games one round, so that only the time tells a repeat from a copy.
        identity = identity_of(counted) if is_henkas else identity_of(counted, tags.get("gamestarttime"))
        if started := tags.get("gamestarttime"):
            rounds[counted.game].append((started, counted.first))
        slot = (counted.game + 1) // 2 if is_henkas else counted.game
        line = line_of(movetext.moves, len(counted.moves.opening.split()))
        source.games.append(SourceGame(counted, identity, slot, line))
    if not source.games and not source.unfinished:
        raise UsageError(f"{name} holds no game in PGN; `henka convert --to pgn` makes that of other records")
    if source.games:
        # Games are written as they finish, and the first engine is White in the first to begin.
        leader = min(source.games, key=lambda game: game.counted.game).counted
        source.engines = list(dict.fromkeys([*_usual_opener(rounds.values()), leader.first, leader.second, *engines]))
    source.note_start()
    return source


def _usual_opener(rounds: Iterable[list[tuple[str, str]]]) -> list[str]:
    """Return who is most often White in a round's first game, if the times at which the games began tell."""
    openers = Counter(min(games, key=itemgetter(0))[1] for games in rounds if min(games)[0] != max(games)[0])
    return [name for name, _ in openers.most_common(1)]


def _games(name: str, encoding: str | None, progress: Progress) -> Iterator[tuple[PgnGame, int]]:
    """Yield each game with its line."""
    line = 1
    for part in _parts(name, encoding, progress):
        text, counted = without_marks(part).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a"), 0
        for game in split_games(text):
            line, counted = line + text.count("\n", counted, game.offset), game.offset
            yield game, line
        line += text.count("\n", counted)


def _parts(name: str, encoding: str | None, progress: Progress) -> Iterator[str]:
    """A long match is larger than a record may be, so its file is decoded in parts that begin with a game."""

    def warn(message: str) -> None:
        write_lines(sys.stderr, [f"note: {message}"])

    try:
        with nullcontext(sys.stdin.buffer) if name == STDIN else open(name, "rb") as file:
            size, done, rest = os.fstat(file.fileno()).st_size, 0, b""
            while (block := file.read(PART_BYTES)) and len(rest) <= MAX_FILE_BYTES:
                rest, done = rest + block, done + len(block)
                if len(block) == PART_BYTES and (cut := rest.rfind(b"\n[Event ") + 1):
                    part, rest = rest[:cut], rest[cut:]
                    yield read_stream(io.BytesIO(part), name, encoding, warn)
                    progress(done / max(size, done))
            yield read_stream(io.BytesIO(rest), name, encoding, warn)
    except RecordError as error:
        raise UsageError(f"{name}: {error.cause}") from None
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None


def _counted(tags: dict[str, str], movetext: Movetext) -> CountedGame:
    first, second, result = tags.get("white", "?"), tags.get("black", "?"), str(movetext.result)
    if {first, second} & {"", "?"} or first == second:
        raise ValueError("White and Black need two different names")
    if tags.get("result", result) != result:
        raise ValueError(f"the Result tag says {tags['result']}, and the moves end in {result}")
    variant, start = tags.get("variant", "standard").lower(), tags.get("fen", "")
    if variant in VARIANTS:
        start = start or get_variant(variant).start
        movetext.moves[:] = map(_usi_spellings(variant), movetext.moves)
    second_begins = "fen" in tags and start.split()[1:2] == ["b"]
    efforts = movetext.effort(second_begins), movetext.effort(not second_begins)
    return CountedGame(
        game=int(number[0]) if (number := _ROUND.match(tags.get("round", ""))) else 0,
        first=first,
        second=second,
        result=result,
        reason=tags.get("reason") or _reason(tags.get("termination", "").lower(), movetext.last_comment.lower()),
        moves=Moves.of(variant, start, movetext.moves, movetext.opening_plies),
        time_used=[effort.time / 1000 for effort in efforts],
        efforts=efforts,
    )


def _reason(termination: str, last_comment: str) -> str:
    if termination:
        return _REASONS.get(termination, termination)
    return next((reason for words, reason in _REASONS_IN_WORDS.items() if words in last_comment), "normal")


def _note_facts(source: Source, tags: dict[str, str], game: CountedGame) -> None:
    facts = {"the variant": game.moves.variant}
    for side, engine in (("white", game.first), ("black", game.second)):
        control = tags.get(f"{side}timecontrol", tags.get("timecontrol", "?"))
        if limit := tags.get(f"{side}limit", tags.get("limit", "" if control in ("?", "") else f"tc={control}")):
            facts[f"the limit of {engine!r}"] = limit
    for what, value in facts.items():
        if source.facts.setdefault(what, value) != value:
            raise ValueError(f"{what} is {value} here and {source.facts[what]} before, so this is another match")


@functools.cache
def _usi_spellings(variant: str) -> Callable[[str], str]:
    """Return what respells a move as a match's folder has it. One in any other notation stays as it is."""
    usi_square = get_variant(variant).usi_square

    @functools.cache
    def respell(move: str) -> str:
        if not (found := _UCI_MOVE.fullmatch(move)):
            return move
        origin, destination, suffix = found.groups()
        try:
            return (
                f"{origin[0] + '*' if '@' in origin else usi_square(origin)}{usi_square(destination)}{suffix.upper()}"
            )
        except KeyError:
            return move

    return respell
