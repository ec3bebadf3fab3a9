// What the kernels for c = alpha a b + beta c share. T is a float, complex or unsigned type.

#include "gemm/arithmetic.cl"
#include "gemm/walks.cl"

// An axis of the problem, with each operand's stride along it.
typedef struct {
    long extent, a, b, c;
} Axis;

// `outer` has the axes of c, fastest first. The sum over `inner` is cut into parts of `chunk`
// terms, one for each work-group along the second dimension, whose results lie `inner.c` apart.
// With A_WALKS, `in_a` stands for the strides of a along rows and terms, which are 0. So for b.
#define OUTER_AXES 5
typedef struct {
    Axis outer[OUTER_AXES];
    Axis inner;
    long chunk;
#if A_WALKS || B_WALKS
    Walks in_a, in_b;
#endif
} Product;

// The blocked kernels take the first two outer axes for the matrix, and the others for the stack.
#define COLUMNS outer[0]
#define ROWS outer[1]
#define FIRST_STACK_AXIS 2

// The number of terms in this work-group's part, and where the part starts in each operand.
typedef struct {
    long terms, a, b, c;
} Part;

#define first_term_of_part(p) ((uint)get_group_id(1) * (uint)(p).chunk)

// `index` counts along the outer axes from `first_axis` on.
static inline Part locate(const Product p, int first_axis, ulong index) {
    const long part = get_group_id(1), start = part * p.chunk;
    Part at = {min(p.chunk, p.inner.extent - start), start * p.inner.a, start * p.inner.b,
               part * p.inner.c};
    #pragma unroll
    for (int k = 0; k < OUTER_AXES; k++) {
        const Axis axis = p.outer[k];
        if (k < first_axis || axis.extent == 1) continue;
        const ulong rest = index / axis.extent, position = index - rest * axis.extent;
        at.a += position * axis.a;
        at.b += position * axis.b;
        at.c += position * axis.c;
        index = rest;
    }
    return at;
}

// A factor of one is skipped, since a complex infinity would not survive it.
static inline T scaled(T factor, T value) {
    return is_one(factor) ? value : times(factor, value);
}

static inline T blend(T alpha, T sum, T beta, T old) {
    return scaled(alpha, sum) + scaled(beta, old);
}

// As in BLAS, c is not read if beta is zero.
static inline void update(global T *c, T alpha, T sum, T beta) {
    *c = blend(alpha, sum, beta, is_zero(beta) ? (T)0 : *c);
}
