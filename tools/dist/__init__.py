"""Builds, on Linux, the wheels for every system and the Windows zip."""
