/* Takes the place of engine/core/native/system.h under Pyodide, which has one thread and no pages. */
#include <stdlib.h>

/* Nothing else can run during a search, so whenever it reads the clock, Python gets a chance to stop it. */
static __attribute__((noinline)) void pulse(void) {
    PyGILState_STATE lock = PyGILState_Ensure();
    PyObject *listener = PySys_GetObject("on_core_pulse");
    PyObject *result = listener ? PyObject_CallNoArgs(listener) : NULL;
    if (listener && !result) PyErr_WriteUnraisable(listener);
    Py_XDECREF(result);
    PyGILState_Release(lock);
}

__attribute__((import_name("emscripten_get_now"))) double milliseconds(void);

KERNEL int64_t microseconds(void) {
    enum { PULSE_MILLISECONDS = 25 };
    static double last_pulse;
    double now = milliseconds();
    if (now >= last_pulse + PULSE_MILLISECONDS) {
        last_pulse = now;
        pulse();
    }
    return (int64_t)(1000 * now);
}

KERNEL void *map_pages(size_t size) {
    enum { CACHE_LINE = 64 };
    void *pages;
    return posix_memalign(&pages, CACHE_LINE, size) ? NULL : memset(pages, 0, size);
}

KERNEL void prefer_huge_pages(void *pages, size_t size) {}

KERNEL void unmap_pages(void *pages, size_t size) { free(pages); }

KERNEL int cpu_runs_avx2_build(void) { return 0; }
