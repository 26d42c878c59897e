"""Compiled: depth-first proof-number search."""
