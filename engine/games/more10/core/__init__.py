"""Compiled: the position, its moves and its evaluation."""
