// The value of one rank in a window of any size. It is found a bit at a time, by counting the
// values below a candidate, so nothing is stored. No value is NaN.

#include "ndimage/window.cl"

// W is the signed integer of T's size.
#define BITS (8 * (int)sizeof(W))
#define LOWEST ((W)(1UL << (BITS - 1)))

// From the bits of values to integers in the same order, and back.
static inline W_LANES ordered(W_LANES bits) {
#if T_IS_FLOAT
    return bits ^ ((bits >> (BITS - 1)) & (W)~LOWEST);
#else
    return (T)-1 > 0 ? bits ^ LOWEST : bits;
#endif
}

kernel void window_rank_by_bisection(WINDOW_PARAMETERS, long rank) {
    FOR_EACH_BLOCK {
        W_LANES found = LOWEST;
        for (int bit = BITS - 1; bit >= 0; bit--) {
            const W_LANES candidate = found ^ (W)(1UL << bit);
            int$N below = 0;
            // A comparison of vectors gives -1 for true.
            for (int k = 0; k < (int)tap_count; k++)
                below -= convert_int$N(ordered(as_$W$N(TAP(k))) < candidate);
            found = convert_$W$N(below <= (int)rank) ? candidate : found;
        }
        RESULT(as_$T$N(ordered(found)));
    }
}
