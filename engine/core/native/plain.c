/* The core for any CPU: what Cython makes of _plain.pyx. */
#include "_plain.c"
