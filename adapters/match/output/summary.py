"""A match's result as JSON, and what a reader must know before believing it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from henka.adapters.common.text import printable
from henka.adapters.match.stats.sprt import Sprt
from henka.adapters.match.stats.standings import Standings
from henka.adapters.match.storage.latest_run import LatestRun


def warnings(standings: Standings, run: LatestRun) -> list[str]:
    lines = [*_forfeits(standings), *_refusals(run), *_repeats(standings), *_sprt_changes(run)]
    return list(map(printable, lines))


def summary_of(standings: Standings, run: LatestRun, identities: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    figures, known = standings.summary(), {identity["name"]: identity for identity in identities}
    for engine in figures["engines"]:
        name = engine["name"]
        engine |= {key: known.get(name, {}).get(key) for key in ("commit", "bench")}
        engine["refusals"] = run.refusals.get(name, [])
    return {"games_planned": run.games, "warnings": warnings(standings, run)} | figures


def _forfeits(standings: Standings) -> Iterator[str]:
    for name, forfeits in standings.forfeits.items():
        if forfeits:
            listed = ", ".join(f"{count} {reason}" for reason, count in forfeits.most_common())
            games = sum(standings.totals[name].by_half_points)
            yield f"Forfeits of {name}: {listed}, in {games} games. They count as losses; `henka check` may tell why"


def _refusals(run: LatestRun) -> Iterator[str]:
    for name, refusals in run.refusals.items():
        yield from (f"Refused setting, which was not in force: engine {name!r} {refusal}" for refusal in refusals)


def _repeats(standings: Standings) -> Iterator[str]:
    if repeats := standings.repeated_pairs:
        pairs = repeats + sum(standings.first_player.pentanomial)
        yield f"Repeated pairs: {repeats} of {pairs} repeat an earlier pair move for move, and are no evidence"


def _sprt_changes(run: LatestRun) -> Iterator[str]:
    tests = [*(change.before for change in run.sprt_changes), run.sprt]
    for (games, before), after in zip(run.sprt_changes, tests[1:], strict=True):
        if before and after:
            what = f"changed after {games} games, from {_in_full(before)} to {_in_full(after)}"
        else:
            what = f"{'dropped' if before else 'added'} after {games} games: {_in_full(before or after)}"
        yield f"The SPRT was {what}. Its error rates hold only for a test that was fixed beforehand"


def _in_full(sprt: Sprt | None) -> str:
    assert sprt
    return f"elo0={sprt.elo0:g} elo1={sprt.elo1:g} alpha={sprt.alpha:g} beta={sprt.beta:g} model={sprt.model}"
