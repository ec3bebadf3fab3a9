// What all kernels on stacks of real or complex matrices of T share.

#include "gemm/arithmetic.cl"

#if T_IS_COMPLEX
#define real_part(v) ((v).x)
#define imag_part(v) ((v).y)
#define from_real(v) ((T)((v), 0))
#define conjugate(v) ((T)((v).x, -(v).y))
#else
#define real_part(v) (v)
#define imag_part(v) ((T)0)
#define from_real(v) ((T)(v))
#define conjugate(v) (v)
#endif

// Keeps a loop from being unrolled, for the registers' sake. Rusticl crashes on the pragma.
#ifdef CLARRAY_NVIDIA
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

typedef struct {
    long matrix, row, column;
} Strides;
