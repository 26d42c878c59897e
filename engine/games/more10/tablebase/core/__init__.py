"""Compiled: the tablebase's index, solver and probes, and play under repetition."""
