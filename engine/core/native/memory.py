"""Checks and allocations that raise, for the code that holds the GIL."""

from cython import NULL, bint, cast, cfunc, p_void, pointer, size_t, uchar as u8

from henka.engine.core.native import calloc, realloc


@cfunc
def require(condition: bint, fault: str) -> bint:
    if not condition:
        raise ValueError(fault)
    return True


@cfunc
def resized(memory: p_void, size: size_t) -> p_void:
    """Reallocate, or raise and leave the old memory as it is."""
    memory = realloc(memory, size)
    if memory == NULL:
        raise MemoryError
    return memory


@cfunc
def zeroed(size: size_t) -> pointer[u8]:
    memory: p_void = calloc(size, 1)
    if memory == NULL:
        raise MemoryError
    return cast(pointer[u8], memory)
