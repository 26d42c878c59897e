"""Runs under Pyodide, and makes compiled.zip of sources.zip."""

import importlib.util
import marshal
import zipfile

# The flag of bytecode that is never compared with its source, and a hash that is therefore never read.
_HEADER = importlib.util.MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)

with zipfile.ZipFile("/files/sources.zip") as sources, zipfile.ZipFile("/files/compiled.zip", "w") as compiled:
    for name in sources.namelist():
        if name.endswith(".py"):
            # Pyodide's own modules read their docstrings.
            optimize = 0 if name.lstrip("_").startswith("pyodide") else 2
            code = compile(sources.read(name), name, "exec", dont_inherit=True, optimize=optimize)
            compiled.writestr(f"{name}c", _HEADER + marshal.dumps(code))
        else:
            compiled.writestr(name, sources.read(name))
