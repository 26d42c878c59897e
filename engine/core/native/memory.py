"""Checks and allocations that raise, for the code that holds the GIL."""

from cython import NULL, address, bint, cast, cfunc, declare, p_void, pointer, size_t, uchar as u8

from henka.engine.core.native import Py_buffer, PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer, calloc, realloc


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


@cfunc
def buffer_address(view: memoryview) -> p_void:
    """Return where a contiguous view's bytes lie. They stay there for as long as the caller keeps the view."""
    buffer = declare(Py_buffer)
    PyObject_GetBuffer(view, address(buffer), PyBUF_SIMPLE)
    start: p_void = buffer.buf
    PyBuffer_Release(address(buffer))
    return start
