"""Standings, Elo and the SPRT."""

__all__: list[str] = []
