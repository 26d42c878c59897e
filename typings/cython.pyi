"""The part of Cython's pure Python mode that the core uses. Cython itself checks the C types."""

import builtins
from typing import Any, TypeAlias, TypeVar

_Decorated = TypeVar("_Decorated")

bint: TypeAlias = builtins.int
size_t: TypeAlias = builtins.int
double: TypeAlias = builtins.float
void: TypeAlias = None
compiled: builtins.bool

def cfunc(function: _Decorated) -> _Decorated: ...
def __getattr__(name: str) -> Any: ...  # noqa: ANN401
