"""Compiled: the hand-written evaluation of piles, blanks and resets."""
