"""The standings in words."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from henka.adapters.common.text import printable
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.settings import Settings
from henka.adapters.match.stats.elo import estimate, format_share
from henka.adapters.match.stats.standings import Score, Standings

_EFFORT_COLUMNS = {
    "Depth": ("depth", "{:.1f}"),
    "Nodes/s": ("nps", "{:,}"),
    "Time/move": ("time_per_move", "{:.3f}s"),
    "Longest": ("longest_move", "{:.3f}s"),
    "Lowest clock": ("lowest_clock", "{:.3f}s"),
}


def heading(settings: Settings, identities: list[dict[str, Any]]) -> list[str]:
    length = f"{settings.games} games" if settings.games else "until the SPRT ends"
    start = f" from {settings.openings.position}" if settings.openings.position else ""
    lines = [f"Match of {settings.rules.variant}{start}, {length}"]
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
        f"Score of {name} vs {others[0] if len(others) == 1 else 'all'}: {format_record(standings.leader)}{share}"
    )


def elo_line(standings: Standings) -> str:
    score = standings.leader
    if not any(score.pentanomial):
        return "Elo: unknown until a pair of games is finished"
    repeats = f", without {standings.repeated_pairs} repeated" if standings.repeated_pairs else ""
    los = estimate(score.pentanomial).los
    return f"Elo: {format_elo(score)}, LOS: {los:.1%}, pentanomial: {score.pentanomial}{repeats}"


def sprt_line(standings: Standings) -> str:
    sprt = standings.sprt
    assert sprt
    verdict = f"{standings.verdict} accepted" if standings.verdict else "undecided"
    return f"LLR: {standings.llr:.2f} ({sprt.lower:.2f}, {sprt.upper:.2f}), {sprt}: {verdict}"


def status_lines(standings: Standings) -> list[str]:
    return [score_line(standings), elo_line(standings), *([sprt_line(standings)] if standings.sprt else [])]


def final_report(standings: Standings) -> list[str]:
    lines = crosstable(standings) if len(standings.names) > 2 else status_lines(standings)
    if standings.games:
        first_player = standings.first_player
        lines.append("Endings: " + ", ".join(f"{count} {reason}" for reason, count in standings.reasons.most_common()))
        lines.append(f"First player: {format_record(first_player)} ({format_share(first_player.pentanomial)})")
        lines += _effort_table(standings)
    return lines


def crosstable(standings: Standings) -> list[str]:
    """Rank the engines by their share of the points. A cell holds the row's wins, losses and draws."""
    totals = {name: score.figures() for name, score in standings.totals.items()}
    ranked = sorted(totals, key=lambda name: -totals[name]["points"] / max(totals[name]["games"], 1))
    rows = []
    for rank, name in enumerate(ranked, 1):
        scores = map(standings.against[name].get, ranked)
        figures = format_elo(standings.totals[name]), f"{totals[name]['points']:.1f}", totals[name]["games"]
        rows.append([rank, name, *figures, *(format_record(score) if score else "." for score in scores)])
    return table(["#", "Engine", "Elo", "Points", "Games", *map(str, range(1, len(ranked) + 1))], rows, left="Engine")


def _effort_table(standings: Standings) -> list[str]:
    rows = []
    for name in standings.names:
        figures = standings.efforts[name].figures()
        cells = ("-" if figures[key] is None else form.format(figures[key]) for key, form in _EFFORT_COLUMNS.values())
        time = standings.time_used[name]
        rows.append([name, standings.forfeits[name].total(), *cells, f"{time:,.1f}s" if time else "-"])
    return table(["Engine", "Forfeits", *_EFFORT_COLUMNS, "Time in all"], rows, left="Engine")


def table(titles: Sequence[str], rows: Iterable[Sequence[object]], left: str) -> list[str]:
    """Lay out plain text that is never wrapped. Every column but one stands to the right."""
    from rich.cells import cell_len  # only a match's last moment pays for the import

    cells = [[printable(str(cell)) for cell in row] for row in (titles, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, title: str, width: int) -> str:
        padding = " " * (width - cell_len(cell))
        return cell + padding if title == left else padding + cell

    return ["  ".join(map(padded, row, titles, widths)).rstrip() for row in cells]


def format_record(score: Score) -> str:
    losses, draws, wins = score.by_half_points
    return f"+{wins} -{losses} ={draws}"


def format_elo(score: Score) -> str:
    rating = estimate(score.pentanomial)
    if math.isnan(rating.elo):
        return "unknown"
    return f"{rating.elo:+.1f}" + (f" +/- {rating.error:.1f}" if math.isfinite(rating.elo) else "")
