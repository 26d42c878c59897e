"""Checks the proof that White wins MORE10. It imports nothing of Henka's, and reads no tablebase."""
