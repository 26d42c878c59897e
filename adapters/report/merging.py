"""Several sources as one match: only if they belong together, each game once, and in pairs."""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.text import excerpt

from .source import Source, SourceGame

SourcePair = tuple[SourceGame, SourceGame]


class Merged(NamedTuple):
    pairs: list[SourcePair]
    singles: list[SourceGame]
    copies: int  # games that were left out, since they are there already
    mixes_openings: bool  # the games of a pair had different openings


def common_engines(sources: Sequence[Source]) -> list[str]:
    """Return the engines of all the sources, or refuse them unless they are parts of one match."""
    fullest = max(sources, key=lambda source: len(source.engines))
    known: dict[str, tuple[Any, Source]] = {}
    for source in sources:
        if strangers := [name for name in source.engines if name not in fullest.engines]:
            raise _refusal(fullest, source, f"engine {strangers[0]!r} plays only in the second")
        for what, value in source.facts.items():
            earlier, other = known.setdefault(what, (value, source))
            if earlier != value:
                raise _refusal(other, source, f"{what} is {_shown(earlier)} in one and {_shown(value)} in the other")
    return list(dict.fromkeys(name for source in sources for name in source.engines))


def _refusal(one: Source, other: Source, cause: str) -> UsageError:
    return UsageError(f"{one.name} and {other.name} do not belong together: {cause}; report on each alone")


def _shown(value: object) -> str:
    return excerpt(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) if value else "none")


def merge(sources: Sequence[Source]) -> Merged:
    """A pair is a copy only as a whole: one game of it may well equal that of another run by chance."""
    pairs: dict[Hashable, SourcePair] = {}
    left: list[SourceGame] = []
    for source in sources:
        found, singles = _pair_up(source.games, lambda game: (game.slot, _opening(game)))
        if not source.is_henkas:
            later, singles = _pair_up(singles, _opening)
            found += later
        for pair in found:
            pairs.setdefault(frozenset(game.identity for game in pair), pair)
        left += singles
    paired = {game.identity for pair in pairs.values() for game in pair}
    singles = list({game.identity: game for game in left if game.identity not in paired}.values())
    # A match that wrote one file, and then another, has a pair that lies in both.
    spanning, singles = _pair_up(singles, lambda game: (game.slot, _opening(game)))
    all_pairs, mixed = [*pairs.values(), *spanning], list[SourcePair]()
    if len(singles) > 2 * len(all_pairs) and not any(source.is_henkas for source in sources):
        mixed, singles = _pair_up(singles, lambda _: None)  # each game had an opening of its own
    all_pairs += mixed
    copies = sum(len(source.games) for source in sources) - 2 * len(all_pairs) - len(singles)
    return Merged(all_pairs, singles, copies, bool(mixed))


def _opening(game: SourceGame) -> Hashable:
    return game.counted.moves.start, game.counted.moves.opening


def _pair_up(
    games: Iterable[SourceGame], shared: Callable[[SourceGame], Hashable]
) -> tuple[list[SourcePair], list[SourceGame]]:
    """Join each game to the earliest one that has the colours swapped and shares a key. Return the rest too."""
    pairs = []
    waiting: defaultdict[Hashable, deque[SourceGame]] = defaultdict(deque)
    for game in games:
        key, first, second = shared(game), game.counted.first, game.counted.second
        if partners := waiting.get((key, second, first)):
            pairs.append((partners.popleft(), game))
            if not partners:
                del waiting[key, second, first]
        else:
            waiting[key, first, second].append(game)
    return pairs, [game for queue in waiting.values() for game in queue]
