// What LU, Cholesky and the triangular solve share. REAL is the type of the parts of T.

#include "linalg/matrices.cl"

#define over(a, b) divide_$T(a, b)
#if T_IS_COMPLEX
#define taxicab_size(v) (fabs((v).x) + fabs((v).y))
#else
#define taxicab_size(v) fabs(v)
#endif

// What pivoting does at one of a panel's first rows: the row `source` arrives there, and the row
// that was there goes to `place` if that is below the first rows.
typedef struct {
    int source, place;
} Move;
