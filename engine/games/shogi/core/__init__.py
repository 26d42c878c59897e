"""Compiled: the 9x9 position, its moves and its hand-written evaluation."""
