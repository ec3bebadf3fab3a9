// The value of one RANK in a window of COUNT, which is held in registers. NETWORK is the part of a
// sorting network that this rank depends on. No value is NaN.

#include "ndimage/window.cl"

#define ORDER(i, j) {                                \
    const T_LANES low = min(values[i], values[j]);   \
    values[j] = max(values[i], values[j]);           \
    values[i] = low;                                 \
}

kernel void window_rank_by_network(WINDOW_PARAMETERS) {
    FOR_EACH_BLOCK {
        T_LANES values[COUNT];
        #pragma unroll
        for (int k = 0; k < COUNT; k++) values[k] = TAP(k);
        NETWORK
        RESULT(values[RANK]);
    }
}
