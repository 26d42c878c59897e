/* What Python cannot spell. Only GCC and Clang builtins are used, so that one text serves x86-64 and Arm. */
#include <stdint.h>
#include <string.h>

typedef unsigned __int128 Bitboard;
typedef uint64_t Key;
typedef uint32_t Move;
typedef uint64_t TwoSets __attribute__((vector_size(32), aligned(8), may_alias));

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

typedef uint64_t OneSet __attribute__((vector_size(16), aligned(8), may_alias));
KERNEL TwoSets join_sets(const Bitboard *first, const Bitboard *second) {
    OneSet low = *(const OneSet *)first, high = *(const OneSet *)second;
    return (TwoSets){low[0], low[1], high[0], high[1]};
}
KERNEL TwoSets pair_sets(Bitboard first, Bitboard second) { return (TwoSets){first, first >> 64, second, second >> 64}; }
KERNEL TwoSets swap_sets(TwoSets sets) { return (TwoSets){sets[2], sets[3], sets[0], sets[1]}; }
KERNEL TwoSets load_sets(const Bitboard *sets) { return *(const TwoSets *)sets; }
KERNEL void store_sets(Bitboard *out, TwoSets sets) { *(TwoSets *)out = sets; }

/* Marks each set that is not empty with one of 32 bits. Marks may be united, and `marks_of` reads one set's. */
typedef uint32_t EightWords __attribute__((vector_size(32)));
KERNEL TwoSets mark_any(TwoSets sets, int bit) { return (TwoSets)((EightWords)((EightWords)sets != 0) & 1u << bit); }
KERNEL uint32_t marks_of(Bitboard marks) {
    uint64_t halves = marks | marks >> 64;
    return halves | halves >> 32;
}

/* 32 bits of a set, from a byte on. */
KERNEL uint32_t word_at(const Bitboard *set, int byte) {
    uint32_t word;
    memcpy(&word, (const char *)set + byte, sizeof word);
    return word;
}

/* The union of first[i] & second[i] over eight pairs of sets. */
KERNEL Bitboard unite_overlaps(const Bitboard *first, const Bitboard *second) {
    const TwoSets *a = (const TwoSets *)first, *b = (const TwoSets *)second;
    TwoSets united = (a[0] & b[0]) | (a[1] & b[1]) | (a[2] & b[2]) | (a[3] & b[3]);
    return (Bitboard)(united[1] | united[3]) << 64 | (united[0] | united[2]);
}

/* Counts ten sets, cut down to `mask`, into the squares seen once and twice, and adds their `marked` part to a third. */
KERNEL void tally_ten(Bitboard *once, Bitboard *twice, Bitboard *third, const Bitboard *sets, Bitboard mask,
                      uint64_t marked) {
    TwoSets masks = {mask, mask >> 64, mask, mask >> 64};
#pragma GCC unroll 5
    for (int pair = 0; pair < 5; pair++) {
        TwoSets seen = ((const TwoSets *)sets)[pair] & masks;
        ((TwoSets *)twice)[pair] |= ((TwoSets *)once)[pair] & seen;
        ((TwoSets *)once)[pair] |= seen;
        ((TwoSets *)third)[pair] |= seen & marked;
    }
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
