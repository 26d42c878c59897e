"""Positions as SVG pictures, in the look of the board in the browser."""
