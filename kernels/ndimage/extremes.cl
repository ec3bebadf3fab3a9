// The least or the greatest value of a window. A NaN counts only at the first tap, as in SciPy.

#include "ndimage/window.cl"

// A mask's result is mostly settled after a few taps.
#define BATCH (IS_BOOL ? 16 : 1 << 30)
#define VALUE(k) convert_$W$N(HEIGHTS ? TAP(k) + heights[heights_offset + k] : TAP(k))

// With HEIGHTS, SciPy adds the first in double precision and the others in the type of the values.
kernel void window_extremes(WINDOW_PARAMETERS,
                            global const T *restrict heights, long heights_offset,
                            W first_height, long is_minimum) {
    FOR_EACH_BLOCK {
        W_LANES best = convert_$W$N(TAP(0));
        if (HEIGHTS) best += first_height;
        for (int batch = 1; batch < (int)tap_count; batch += BATCH) {
            const int end = min(batch + BATCH, (int)tap_count);
            if (is_minimum) {
                for (int k = batch; k < end; k++) {
                    const W_LANES value = VALUE(k);
                    best = value < best ? value : best;
                }
            } else {
                for (int k = batch; k < end; k++) {
                    const W_LANES value = VALUE(k);
                    best = value > best ? value : best;
                }
            }
#if IS_BOOL
            if (!any(best == (W)is_minimum)) break;
#endif
        }
        RESULT(best);
    }
}
