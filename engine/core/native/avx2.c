/* The same C under another name, to be compiled for AVX2, so that Cython runs only once. */
#define PyInit__plain PyInit__avx2
#include "_plain.c"
