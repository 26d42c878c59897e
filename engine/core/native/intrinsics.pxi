from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport exp, log
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

cdef extern from "native/intrinsics.h" nogil:
    # Cython needs to know only that a Bitboard is an unsigned integer; the header gives it 128 bits.
    ctypedef unsigned long long Bitboard
    # Two Bitboards in a vector, for the bitwise operators alone.
    ctypedef unsigned long long TwoSets
    ctypedef unsigned long long Key
    ctypedef unsigned int Move

    int lowest_bit(Key bits)
    int count_bits(Key bits)
    int count_squares(Bitboard squares)
    int lowest_square(Bitboard squares)
    Bitboard reverse_bytes(Bitboard squares)
    TwoSets join_sets(const Bitboard *first, const Bitboard *second)
    TwoSets pair_sets(Bitboard first, Bitboard second)
    TwoSets swap_sets(TwoSets sets)
    TwoSets load_sets(const Bitboard *sets)
    void store_sets(Bitboard *out, TwoSets sets)
    TwoSets mark_any(TwoSets sets, int bit)
    unsigned int marks_of(Bitboard marks)
    unsigned int word_at(const Bitboard *squares, int byte)
    Bitboard unite_overlaps(const Bitboard *first, const Bitboard *second)
    void tally_ten(Bitboard *once, Bitboard *twice, Bitboard *third, const Bitboard *sets, Bitboard mask, Key marked)
    void store_eight(Move *out, const Move *bit_numbers, Move first, Move step)
    void copy_in_chunks(void *destination, const void *source, size_t size)
    int64_t load_shared(const int64_t *cell)
    void store_shared(int64_t *cell, int64_t value)
    void prefetch(const void *address)

cdef extern from "native/system.h" nogil:
    int64_t microseconds()
    void *map_pages(size_t size)
    void prefer_huge_pages(void *pages, size_t size)
    void unmap_pages(void *pages, size_t size)
    bint cpu_runs_avx2_build()

cdef extern from "native/lists.h":
    object new_list(object list_type, void **items, int count)

cdef extern from "native/kernels.h" nogil:
    void accumulate(short *out, const short *start, const short *rows, int width, const unsigned short *added,
                  int additions, const unsigned short *removed, int removals)
    unsigned int weigh_squares(const short *values, const short *weights, int count)
    int largest(const int *numbers, int count)
    TwoSets shift_both(TwoSets sets, int step)
    Key differing_bytes(const unsigned char *first, const unsigned char *second)
    void sum_rows(float *out, const float *rows, int width, const unsigned short *chosen, int count)
    void add_to_rows(const float *values, float *rows, int width, const unsigned short *chosen, int count)
