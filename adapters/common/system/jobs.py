"""Windows job objects: sets of processes that include whatever their members start."""

import ctypes
import sys
from ctypes.wintypes import BOOL, DWORD, HANDLE, LARGE_INTEGER, LPCWSTR, LPVOID, UINT
from typing import Any

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
# A crash then ends the program, instead of leaving it to wait behind a dialog.
_DIE_ON_UNHANDLED_EXCEPTION = 0x400
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA = 0x1, 0x100


class _ExtendedLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("time_limits", LARGE_INTEGER * 2),
        ("flags", DWORD),
        ("working_set_limits", ctypes.c_size_t * 2),
        ("process_limit", DWORD),
        ("affinity", ctypes.c_size_t),
        ("priority_and_scheduling", DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_limits_and_peaks", ctypes.c_size_t * 4),
    )


_kernel = ctypes.WinDLL("kernel32", use_last_error=True)


def _checked(result: int | None, *_: object) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _function(name: str, result: type, *arguments: type) -> Any:  # noqa: ANN401
    function: Any = _kernel[name]
    function.restype, function.argtypes, function.errcheck = result, arguments, _checked
    return function


_create_job = _function("CreateJobObjectW", HANDLE, LPVOID, LPCWSTR)
_set_information = _function("SetInformationJobObject", BOOL, HANDLE, ctypes.c_int, LPVOID, DWORD)
_open_process = _function("OpenProcess", HANDLE, DWORD, BOOL, DWORD)
_assign = _function("AssignProcessToJobObject", BOOL, HANDLE, HANDLE)
_terminate = _function("TerminateJobObject", BOOL, HANDLE, UINT)
_close = _function("CloseHandle", BOOL, HANDLE)


class Job:
    """A job around one process. Its members die when its handle is closed, which the end of our process does too."""

    def __init__(self, pid: int) -> None:
        self._handle = _create_job(None, None)
        try:
            limits = _ExtendedLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
            _set_information(self._handle, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits))
            process = _open_process(_PROCESS_TERMINATE | _PROCESS_SET_QUOTA, False, pid)
            try:
                _assign(self._handle, process)
            finally:
                _close(process)
        except OSError:
            self.close()
            raise

    def kill(self) -> None:
        _terminate(self._handle, 1)

    def close(self) -> None:
        _close(self._handle)
