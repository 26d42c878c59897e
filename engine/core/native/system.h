/* What the core needs of the operating system and the processor: a clock, pages, and whether AVX2 may be used. */
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32

/* Declared here, because <windows.h> makes macros of words such as `near` and `far`, which a struct may use. */
__declspec(dllimport) int QueryPerformanceCounter(int64_t *ticks);
__declspec(dllimport) int QueryPerformanceFrequency(int64_t *ticks_per_second);
__declspec(dllimport) void *VirtualAlloc(void *address, size_t size, unsigned long kind, unsigned long protection);
__declspec(dllimport) int VirtualFree(void *address, size_t size, unsigned long kind);
enum { MEM_COMMIT = 0x1000, MEM_RESERVE = 0x2000, MEM_RELEASE = 0x8000, PAGE_READWRITE = 4 };

KERNEL int64_t microseconds(void) {
    int64_t ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks / rate * 1000000 + ticks % rate * 1000000 / rate;
}

KERNEL void *map_pages(size_t size) { return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE); }

/* Large pages need a privilege that users do not have. */
KERNEL void prefer_huge_pages(void *pages, size_t size) {}

KERNEL void unmap_pages(void *pages, size_t size) { VirtualFree(pages, 0, MEM_RELEASE); }

#else
#include <sys/mman.h>
#include <time.h>

KERNEL int64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

#define HUGE_PAGE ((size_t)2 << 20)
KERNEL size_t in_huge_pages(size_t size) { return (size + HUGE_PAGE - 1) & -HUGE_PAGE; }

/* Zeroed memory that begins and ends where huge pages would, or NULL. */
KERNEL void *map_pages(size_t size) {
    size = in_huge_pages(size);
    char *pages = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    size_t slack = -(size_t)pages & (HUGE_PAGE - 1);
    if (slack) munmap(pages, slack);
    munmap(pages + slack + size, HUGE_PAGE - slack);
    return pages + slack;
}

/* Huge pages spare a table most of its TLB misses, but the first touch of each can take milliseconds. */
KERNEL void prefer_huge_pages(void *pages, size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(pages, in_huge_pages(size), MADV_HUGEPAGE);
#endif
}

KERNEL void unmap_pages(void *pages, size_t size) { munmap(pages, in_huge_pages(size)); }

#endif

#ifdef __x86_64__
#include <cpuid.h>

/* All that x86-64-v3 adds. __builtin_cpu_supports needs a runtime library that not every target has. */
KERNEL int cpu_runs_avx2_build(void) {
    const unsigned basic = bit_POPCNT | bit_AVX | bit_F16C | bit_FMA | bit_MOVBE | bit_OSXSAVE;
    const unsigned extended = bit_AVX2 | bit_BMI | bit_BMI2, sse_and_avx_state = 6;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic) return 0;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & extended) != extended) return 0;
    if (!__get_cpuid(0x80000001, &a, &b, &c, &d) || !(c & bit_LZCNT)) return 0;
    /* The system must also save the wide registers when it switches threads. */
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & sse_and_avx_state) == sse_and_avx_state;
}
#else
KERNEL int cpu_runs_avx2_build(void) { return 0; }
#endif
