// What the factorizations share. T is real or complex, and REAL is the type of its parts.

#include "gemm/arithmetic.cl"

#if T_IS_COMPLEX
#define real_part(v) ((v).x)
#define from_real(v) ((T)((v), 0))
#define conjugate(v) ((T)((v).x, -(v).y))
#define over(a, b) divide_$T(a, b)
#define taxicab_size(v) (fabs((v).x) + fabs((v).y))
#else
#define real_part(v) (v)
#define from_real(v) (v)
#define conjugate(v) (v)
#define over(a, b) ((a) / (b))
#define taxicab_size(v) fabs(v)
#endif

// Keeps a loop from being unrolled, for the registers' sake. Rusticl crashes on the pragma.
#ifdef CLARRAY_NVIDIA
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

// The strides of a stack of matrices.
typedef struct {
    long matrix, row, column;
} Strides;

// What pivoting does at one of a panel's first rows: the row `source` arrives there, and the row
// that was there goes to `place` if that is below the first rows.
typedef struct {
    int source, place;
} Move;

// The largest is the pivot, as in LAPACK. A NaN wins, so that it reaches the result.
static inline REAL pivot_size(T value) {
    const REAL size = taxicab_size(value);
    return size == size ? size : INFINITY;
}
