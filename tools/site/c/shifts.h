/* Clang calls these to shift a Bitboard. Pyodide has them too, but a browser cannot inline another module's. */
#include <stdint.h>

unsigned __int128 __ashlti3(unsigned __int128 set, int places) {
    uint64_t low = set, high = set >> 64, step = places & 63;
    high = high << step | low >> 1 >> (63 - step), low <<= step;
    return places & 64 ? (unsigned __int128)low << 64 : (unsigned __int128)high << 64 | low;
}

unsigned __int128 __lshrti3(unsigned __int128 set, int places) {
    uint64_t low = set, high = set >> 64, step = places & 63;
    low = low >> step | high << 1 << (63 - step), high >>= step;
    return places & 64 ? high : (unsigned __int128)high << 64 | low;
}
