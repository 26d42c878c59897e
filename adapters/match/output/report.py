"""The standings in words."""

import io
import math
from typing import Any

from henka.adapters.common.text import printable
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.settings import Settings
from henka.adapters.match.stats.elo import estimate
from henka.adapters.match.stats.standings import Score, Standings


def heading(settings: Settings, identities: list[dict[str, Any]]) -> list[str]:
    length = f"{settings.games} games" if settings.games else "until the SPRT ends"
    lines = [f"Match of {settings.rules.variant}, {length}"]
    for engine, identity in zip(settings.engines, identities, strict=True):
        facts = [identity.get("id_name"), str(engine.limit), "pondering" if engine.ponders else None]
        if commit := identity.get("commit"):
            facts.append(f"commit {commit[:10]}{' with changes' if identity.get('dirty') else ''}")
        if identity.get("stale"):
            facts.append("its core older than its source")
        if bench := identity.get("bench"):
            facts.append(f"bench {bench}")
        lines.append(printable(f"  {engine.name}: {', '.join(filter(None, facts))}"))
    return lines


def game_line(record: GameRecord) -> str:
    loser = record.second if record.result == "1-0" else record.first
    detail = "" if not record.detail else f" ({record.detail})"
    if record.detail and record.reason != "adjudication":
        detail = f" ({loser} {record.detail})"
    return printable(
        f"Game {record.game}: {record.first} vs {record.second}, "
        f"{record.result} {record.reason}{detail} after {len(record.moves)} plies"
    )


def score_line(standings: Standings) -> str:
    name, *others = standings.names
    losses, draws, wins = standings.leader.by_half_points
    games = wins + losses + draws
    share = f" ({(wins + draws / 2) / games:.1%} of {games} games)" if games else ""
    return printable(
        f"Score of {name} vs {others[0] if len(others) == 1 else 'all'}: +{wins} -{losses} ={draws}{share}"
    )


def elo_line(score: Score) -> str:
    if not any(score.pentanomial):
        return "Elo: unknown until a pair of games is finished"
    rating = estimate(score.pentanomial)
    return f"Elo: {format_elo(score)}, LOS: {rating.los:.1%}, pentanomial: {score.pentanomial}"


def sprt_line(standings: Standings) -> str:
    sprt = standings.sprt
    assert sprt
    verdict = f"{standings.verdict} accepted" if standings.verdict else "undecided"
    return (
        f"LLR: {standings.llr:.2f} ({sprt.lower:.2f}, {sprt.upper:.2f}), "
        f"SPRT [{sprt.elo0:g}, {sprt.elo1:g}] in {sprt.model} Elo: {verdict}"
    )


def status_lines(standings: Standings) -> list[str]:
    return [score_line(standings), elo_line(standings.leader), *([sprt_line(standings)] if standings.sprt else [])]


def final_report(standings: Standings) -> list[str]:
    lines = crosstable(standings) if len(standings.names) > 2 else status_lines(standings)
    if standings.reasons:
        lines.append("Endings: " + ", ".join(f"{count} {reason}" for reason, count in standings.reasons.most_common()))
    for name, forfeits in standings.forfeits.items():
        if forfeits:
            listed = ", ".join(f"{count} {reason}" for reason, count in forfeits.most_common())
            lines.append(f"Forfeits of {printable(name)}: {listed}")
    return lines


def crosstable(standings: Standings) -> list[str]:
    """Rank the engines by their share of the points. A cell holds the row's wins, losses and draws."""
    from rich.console import Console  # only a tournament's last moment pays for the import
    from rich.table import Table

    totals = {name: score.figures() for name, score in standings.totals.items()}
    ranked = sorted(totals, key=lambda name: -totals[name]["points"] / max(totals[name]["games"], 1))
    table = Table(box=None, pad_edge=False)
    for title in ("#", "Engine", "Elo", "Points", "Games", *(str(rank) for rank in range(1, len(ranked) + 1))):
        table.add_column(title, justify="left" if title == "Engine" else "right")
    for rank, name in enumerate(ranked, 1):
        cells = [_cell(standings.against[name].get(opponent)) for opponent in ranked]
        points, games = totals[name]["points"], totals[name]["games"]
        table.add_row(
            str(rank), printable(name), format_elo(standings.totals[name]), f"{points:.1f}", str(games), *cells
        )
    # Plain text that is never wrapped, and in which no name is read as markup.
    text = io.StringIO()
    Console(file=text, width=1_000_000, color_system=None, markup=False, emoji=False).print(table)
    return text.getvalue().splitlines()


def _cell(score: Score | None) -> str:
    if score is None:
        return "."
    losses, draws, wins = score.by_half_points
    return f"+{wins} -{losses} ={draws}"


def format_elo(score: Score) -> str:
    rating = estimate(score.pentanomial)
    if math.isnan(rating.elo):
        return "unknown"
    return f"{rating.elo:+.1f}" + (f" +/- {rating.error:.1f}" if math.isfinite(rating.elo) else "")
