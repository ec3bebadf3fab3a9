// The Householder reflector H = I - tau v v^H for which H^H x = (beta, 0, ...), with a real beta
// and v[0] = 1. These are LAPACK's conventions, and so give its signs.
#include "spectral/common.cl"

// Sums are taken of x * unit, which neither overflows nor underflows. v[i] = x[i] * unit * inverse.
typedef struct {
    T tau, inverse;
    R beta;
    bool is_identity;
} Reflector;

// A power of two that brings x near 1. `head` is x[0], and the tail is the rest of x.
static inline R unit_for(T head, R tail_largest) {
    return unit_of(fmax(larger_part(head), tail_largest));
}

static inline Reflector reflector_for(T head, R tail_largest, R unit, R tail_squares) {
    Reflector h;
    // A NaN is missing from the largest, but not from the squares.
    h.is_identity = tail_largest == 0 && tail_squares == 0 && imag_part(head) == 0;
    const T alpha = head * unit;
    const R beta = -copysign(sqrt(squared(alpha) + tail_squares), real_part(alpha));
    const T pivot = alpha - from_real(beta);
    h.tau = h.is_identity ? from_real(0) : -pivot / beta;
    h.inverse = h.is_identity ? from_real(0) : conjugate(pivot) / squared(pivot);
    h.beta = h.is_identity ? real_part(head) : beta / unit;
    return h;
}

// The multiple of v that H^H takes from a column, given its head and (x * unit)^H of its tail.
static inline T multiple_of_v(Reflector h, T head, T tail_product) {
    return times(conjugate(h.tau), head + times(conjugate(h.inverse), tail_product));
}

// The parameters for the arrays in which reflectors are kept: see `Kept` in `reflections.py`.
#define KEPT                                                                              \
    global T *vectors, long vectors_offset, global T *conjugates, long conjugates_offset, \
        global T *tau, long tau_offset, global R *beta, long beta_offset

static inline void keep(global T *element, global T *its_conjugate, T value) {
    *element = value;
    if (T_IS_COMPLEX) *its_conjugate = conjugate(value);
}
#define keep_element(at, value) \
    keep(vectors + vectors_offset + (at), conjugates + conjugates_offset + (at), value)
#define keep_factors(step, h) \
    (tau[tau_offset + (step)] = h.tau, beta[beta_offset + (step)] = h.beta)
