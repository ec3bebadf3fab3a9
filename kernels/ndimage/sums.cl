// Weighted sums of a window, in the type W.
//
// An integer result is truncated, so the last bit of its sum matters. The caller therefore lists
// the taps in the order in which SciPy adds them: `singles` first, then pairs with one weight.

#include "ndimage/window.cl"

#define WIDE_TAP(k) convert_$W$N(TAP(k))

kernel void window_sums(WINDOW_PARAMETERS, global const W *restrict weights, long weights_offset,
                        long singles, W start, W pair_sign, W divisor) {
    weights += weights_offset;
    FOR_EACH_BLOCK {
        W_LANES total = start;
        for (int k = 0; k < (int)singles; k++) total += WIDE_TAP(k) * weights[k];
        for (int k = singles; k < (int)tap_count; k += 2)
            total += (WIDE_TAP(k) + pair_sign * WIDE_TAP(k + 1)) * weights[k];
        if (divisor != 1) total /= divisor;
        RESULT(total);
    }
}
