/* What Python cannot spell. Only GCC and Clang builtins are used, so that one text serves x86-64 and Arm. */
#include <stdint.h>
#include <string.h>

typedef unsigned __int128 Bitboard;
typedef uint64_t Key;
typedef uint32_t Move;

#define KERNEL static inline __attribute__((always_inline, unused))

KERNEL int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
KERNEL int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }
KERNEL int count_squares(Bitboard set) { return count_bits(set) + count_bits(set >> 64); }

KERNEL int lowest_square(Bitboard set) {
    uint64_t low = set, high = set >> 64;
    return lowest_bit(low ? low : high) + (low ? 0 : 64);
}

KERNEL Bitboard reverse_bytes(Bitboard set) {
    return (Bitboard)__builtin_bswap64(set) << 64 | __builtin_bswap64(set >> 64);
}

/* The union of first[i] & second[i] over eight pairs of sets. */
KERNEL Bitboard unite_overlaps(const Bitboard *first, const Bitboard *second) {
    typedef uint64_t TwoSets __attribute__((vector_size(32), aligned(8), may_alias));
    const TwoSets *a = (const TwoSets *)first, *b = (const TwoSets *)second;
    TwoSets united = (a[0] & b[0]) | (a[1] & b[1]) | (a[2] & b[2]) | (a[3] & b[3]);
    return (Bitboard)(united[1] | united[3]) << 64 | (united[0] | united[2]);
}

/* Writes first + step * b for each set bit b of a byte, given that byte's bit numbers. Always stores eight slots. */
KERNEL void store_eight(Move *out, const Move *bit_numbers, Move first, Move step) {
    typedef Move Lanes __attribute__((vector_size(32), aligned(4), may_alias));
    *(Lanes *)out = *(const Lanes *)bit_numbers * step + first;
}

/* For a struct of a few hundred bytes, which GCC would copy with a slow string instruction. */
KERNEL void copy_in_chunks(void *to, const void *from, size_t size) {
    typedef uint64_t Chunk __attribute__((vector_size(32), aligned(1), may_alias));
    size_t chunks = size / sizeof(Chunk);
#pragma GCC unroll 16
    for (size_t index = 0; index < chunks; index++) ((Chunk *)to)[index] = ((const Chunk *)from)[index];
    memcpy((Chunk *)to + chunks, (const Chunk *)from + chunks, size % sizeof(Chunk));
}

/* For the flags and counters that threads share. */
KERNEL int64_t load_shared(const int64_t *cell) { return __atomic_load_n(cell, __ATOMIC_RELAXED); }
KERNEL void store_shared(int64_t *cell, int64_t value) { __atomic_store_n(cell, value, __ATOMIC_RELAXED); }

KERNEL void prefetch(const void *address) { __builtin_prefetch(address); }
