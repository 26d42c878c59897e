"""The part of Cython's pure Python mode that the core uses. Cython itself checks the C types."""

import builtins
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

_Decorated = TypeVar("_Decorated")

int: TypeAlias = builtins.int
bint: TypeAlias = builtins.int
size_t: TypeAlias = builtins.int
double: TypeAlias = builtins.float
void: TypeAlias = None
compiled: builtins.bool

def cfunc(function: _Decorated) -> _Decorated: ...
def ccall(function: _Decorated) -> _Decorated: ...
def inline(function: _Decorated) -> _Decorated: ...
def cclass(cls: _Decorated) -> _Decorated: ...
def final(cls: _Decorated) -> _Decorated: ...
def exceptval(*, check: builtins.bool) -> Callable[[_Decorated], _Decorated]: ...

class _NoGil:
    def __call__(self, function: _Decorated) -> _Decorated: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *details: object) -> None: ...

nogil: _NoGil

def __getattr__(name: str) -> Any: ...  # noqa: ANN401
