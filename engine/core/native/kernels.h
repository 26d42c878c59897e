/* The network's vector kernels. All sums wrap, so every instruction set gives the same numbers for any weights. */
#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#ifdef __AVX2__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

/* A tile of 64 numbers stays in registers while the rows pass by. */
#define TILE_VECTORS (128 / VECTOR_BYTES)
#define EACH_OF_TILE _Pragma("GCC unroll 8") for (int part = 0; part < TILE_VECTORS; part++)
typedef uint16_t Shorts __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));

/* out = start + the rows that `added` numbers - those that `removed` numbers. `width` is a multiple of 64. */
KERNEL void accumulate(short *out, const short *start, const short *rows, int width, const unsigned short *added,
                     int additions, const unsigned short *removed, int removals) {
    for (int first = 0; first < width; first += 64) {
        Shorts tile[TILE_VECTORS];
        EACH_OF_TILE tile[part] = ((const Shorts *)(start + first))[part];
        for (int index = 0; index < additions; index++) {
            const Shorts *row = (const Shorts *)(rows + (size_t)added[index] * width + first);
            EACH_OF_TILE tile[part] += row[part];
        }
        for (int index = 0; index < removals; index++) {
            const Shorts *row = (const Shorts *)(rows + (size_t)removed[index] * width + first);
            EACH_OF_TILE tile[part] -= row[part];
        }
        EACH_OF_TILE((Shorts *)(out + first))[part] = tile[part];
    }
}

/* The sum of weight * (clamp(value, 0, 1024)^2 >> 8). */
KERNEL uint32_t weigh_squares(const short *values, const short *weights, int count) {
#ifdef __AVX2__
    __m256i sums = _mm256_setzero_si256();
    for (int first = 0; first < count; first += 16) {
        __m256i value = _mm256_max_epi16(_mm256_loadu_si256((const __m256i *)(values + first)), _mm256_setzero_si256());
        value = _mm256_slli_epi16(_mm256_min_epi16(value, _mm256_set1_epi16(1024)), 4);
        __m256i weight = _mm256_loadu_si256((const __m256i *)(weights + first));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mulhi_epi16(value, value), weight));
    }
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
#else
    uint32_t sum = 0;
    for (int index = 0; index < count; index++) {
        short value = 16 * (values[index] < 0 ? 0 : values[index] > 1024 ? 1024 : values[index]);
        sum += (uint32_t)((short)(value * value >> 16) * weights[index]);
    }
    return sum;
#endif
}

/* For the trainer: to += from. `width` is a multiple of 64. */
KERNEL void add_floats(float *to, const float *from, int width) {
    typedef float Floats __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
    for (int first = 0; first < width; first += 32)
        EACH_OF_TILE((Floats *)(to + first))[part] += ((const Floats *)(from + first))[part];
}
