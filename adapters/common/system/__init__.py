"""All that the adapters do differently on Windows. `posix` and `windows` offer the same names."""

import sys

if sys.platform == "win32":
    from . import windows as _native
else:
    from . import posix as _native

ENDING_SIGNALS = _native.ENDING_SIGNALS
HANGUP_SIGNALS = _native.HANGUP_SIGNALS
RESUMING_SIGNALS = _native.RESUMING_SIGNALS
PROGRAM_SUFFIXES = _native.PROGRAM_SUFFIXES
VENV_PYTHON = _native.VENV_PYTHON
ProcessTrees = _native.ProcessTrees
allow_open_files = _native.allow_open_files
open_pipes = _native.open_pipes
split_command = _native.split_command
sync_folder = _native.sync_folder
