/* The vector kernels. The network's sums wrap, so every instruction set gives the same numbers for any weights. */
#include <stdint.h>
#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#ifdef __AVX2__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

/* A tile of up to eight vectors stays in registers while the rows pass by. */
#define EACH_OF_TILE(vectors) _Pragma("GCC unroll 8") for (int part = 0; part < (vectors); part++)
typedef uint16_t Shorts __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));

KERNEL void accumulate_tile(int vectors, short *out, const short *start, const short *rows, int width,
                            const unsigned short *added, int additions, const unsigned short *removed, int removals) {
    Shorts tile[8];
    EACH_OF_TILE(vectors) tile[part] = ((const Shorts *)start)[part];
    for (int index = 0; index < additions; index++) {
        const Shorts *row = (const Shorts *)(rows + (size_t)added[index] * width);
        EACH_OF_TILE(vectors) tile[part] += row[part];
    }
    for (int index = 0; index < removals; index++) {
        const Shorts *row = (const Shorts *)(rows + (size_t)removed[index] * width);
        EACH_OF_TILE(vectors) tile[part] -= row[part];
    }
    EACH_OF_TILE(vectors)((Shorts *)out)[part] = tile[part];
}

/* out = start + the rows that `added` numbers - those that `removed` numbers. `width` is a multiple of 64. */
KERNEL void accumulate(short *out, const short *start, const short *rows, int width, const unsigned short *added,
                       int additions, const unsigned short *removed, int removals) {
    int first = 0;
    for (; first + 4 * VECTOR_BYTES <= width; first += 4 * VECTOR_BYTES)
        accumulate_tile(8, out + first, start + first, rows + first, width, added, additions, removed, removals);
    if (VECTOR_BYTES == 32 && first < width)
        accumulate_tile(4, out + first, start + first, rows + first, width, added, additions, removed, removals);
}

#ifdef __SSE2__
KERNEL uint32_t sum_of_lanes(__m128i lanes) {
    lanes = _mm_add_epi32(lanes, _mm_shuffle_epi32(lanes, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(lanes, _mm_shuffle_epi32(lanes, 0xB1)));
}
#endif

/* The sum of weight * (clamp(value, 0, 1024)^2 >> 8). */
KERNEL uint32_t weigh_squares(const short *values, const short *weights, int count) {
#if defined(__AVX2__)
    __m256i sums = _mm256_setzero_si256();
    for (int first = 0; first < count; first += 16) {
        __m256i value = _mm256_max_epi16(_mm256_loadu_si256((const __m256i *)(values + first)), _mm256_setzero_si256());
        value = _mm256_slli_epi16(_mm256_min_epi16(value, _mm256_set1_epi16(1024)), 4);
        __m256i weight = _mm256_loadu_si256((const __m256i *)(weights + first));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mulhi_epi16(value, value), weight));
    }
    return sum_of_lanes(_mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1)));
#elif defined(__SSE2__)
    __m128i sums = _mm_setzero_si128();
    for (int first = 0; first < count; first += 8) {
        __m128i value = _mm_max_epi16(_mm_loadu_si128((const __m128i *)(values + first)), _mm_setzero_si128());
        value = _mm_slli_epi16(_mm_min_epi16(value, _mm_set1_epi16(1024)), 4);
        __m128i weight = _mm_loadu_si128((const __m128i *)(weights + first));
        sums = _mm_add_epi32(sums, _mm_madd_epi16(_mm_mulhi_epi16(value, value), weight));
    }
    return sum_of_lanes(sums);
#elif defined(__aarch64__)
    int32x4_t low = vdupq_n_s32(0), high = low;
    for (int first = 0; first < count; first += 8) {
        int16x8_t value = vminq_s16(vmaxq_s16(vld1q_s16(values + first), vdupq_n_s16(0)), vdupq_n_s16(1024));
        /* This multiplication doubles its product before it keeps the upper half. */
        int16x8_t square = vqdmulhq_s16(vshlq_n_s16(value, 4), vshlq_n_s16(value, 3));
        int16x8_t weight = vld1q_s16(weights + first);
        low = vmlal_s16(low, vget_low_s16(square), vget_low_s16(weight));
        high = vmlal_high_s16(high, square, weight);
    }
    return vaddvq_u32(vaddq_u32(vreinterpretq_u32_s32(low), vreinterpretq_u32_s32(high)));
#else
    uint32_t sum = 0;
    for (int index = 0; index < count; index++) {
        short value = 16 * (values[index] < 0 ? 0 : values[index] > 1024 ? 1024 : values[index]);
        sum += (uint32_t)((short)(value * value >> 16) * weights[index]);
    }
    return sum;
#endif
}

/* The largest of some numbers, or 0. Zeros follow them, up to a multiple of eight. */
KERNEL int largest(const int *numbers, int count) {
#ifdef __AVX2__
    __m256i most = _mm256_setzero_si256();
#pragma GCC unroll 1
    for (int first = 0; first < count; first += 8)
        most = _mm256_max_epi32(most, _mm256_loadu_si256((const __m256i *)(numbers + first)));
    __m128i half = _mm_max_epi32(_mm256_castsi256_si128(most), _mm256_extracti128_si256(most, 1));
    half = _mm_max_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_max_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
#else
    int most = 0;
    for (int index = 0; index < count; index++) most = numbers[index] > most ? numbers[index] : most;
    return most;
#endif
}

/* Shifts each of two sets of squares up, or for a negative step down, by less than 64. */
KERNEL TwoSets shift_both(TwoSets sets, int step) {
#ifdef __AVX2__
    TwoSets crossing = (TwoSets)(step > 0 ? _mm256_slli_si256((__m256i)sets, 8) : _mm256_srli_si256((__m256i)sets, 8));
#else
    TwoSets crossing = step > 0 ? (TwoSets){0, sets[0], 0, sets[2]} : (TwoSets){sets[1], 0, sets[3], 0};
#endif
    return step > 0 ? sets << step | crossing >> (64 - step) : sets >> -step | crossing << (64 + step);
}

/* A bit for each of 64 bytes that differs. */
KERNEL uint64_t differing_bytes(const unsigned char *first, const unsigned char *second) {
    uint64_t bits = 0;
#ifdef __SSE2__
    for (int part = 0; part < 4; part++) {
        __m128i same = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)first + part),
                                      _mm_loadu_si128((const __m128i *)second + part));
        bits |= (uint64_t)(_mm_movemask_epi8(same) ^ 0xFFFF) << 16 * part;
    }
#else
    for (int index = 0; index < 64; index++) bits |= (uint64_t)(first[index] != second[index]) << index;
#endif
    return bits;
}

/* The trainer's first layer, forward and backward. `width` is a multiple of 64. */
typedef float Floats __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));

KERNEL void sum_rows(float *out, const float *rows, int width, const unsigned short *chosen, int count) {
    for (int first = 0; first < width; first += 2 * VECTOR_BYTES) {
        Floats tile[8];
        EACH_OF_TILE(8) tile[part] = (Floats){0};
        for (int index = 0; index < count; index++) {
            const Floats *row = (const Floats *)(rows + (size_t)chosen[index] * width + first);
            EACH_OF_TILE(8) tile[part] += row[part];
        }
        EACH_OF_TILE(8)((Floats *)(out + first))[part] = tile[part];
    }
}

KERNEL void add_to_rows(const float *values, float *rows, int width, const unsigned short *chosen, int count) {
    for (int first = 0; first < width; first += 2 * VECTOR_BYTES) {
        Floats tile[8];
        EACH_OF_TILE(8) tile[part] = ((const Floats *)(values + first))[part];
        for (int index = 0; index < count; index++) {
            Floats *row = (Floats *)(rows + (size_t)chosen[index] * width + first);
            EACH_OF_TILE(8) row[part] += tile[part];
        }
    }
}
