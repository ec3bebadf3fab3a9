// sums[i] = the sum over k of signal[i - lead + k] * taps[k], for the k that fall on the signal.
// Terms off the signal are left out rather than zero, since an infinite tap times zero is NaN.
//
// A work-item has LANES sums, SPACING apart: side by side for a CPU's vector unit, or a
// work-group apart on a GPU, where neighbouring work-items should read neighbouring elements.

// Adding up a block of taps before it joins the total keeps long sums accurate.
#define BLOCK 64

kernel void correlate(global const T_MEMORY *signal, long signal_offset, long length,
                      global const T_MEMORY *taps, long taps_offset, long tap_count,
                      global T_MEMORY *sums, long sums_offset, long count, long lead) {
    const long item = get_global_id(0);
    const long first = item / SPACING * (SPACING * LANES) + item % SPACING;
    if (first >= count) return;
    // Where the first tap lies for the first lane and for the last.
    const long low = first - lead, high = low + (LANES - 1) * SPACING;
    const long end = min(tap_count, length - low);

    T totals[LANES];
    #pragma unroll
    for (int lane = 0; lane < LANES; lane++) totals[lane] = (T)(0);

    for (long block = max(0L, -high); block < end; block += BLOCK) {
        const int size = min((long)BLOCK, end - block);
        const long at = low + block;
        T parts[LANES];
        #pragma unroll
        for (int lane = 0; lane < LANES; lane++) parts[lane] = (T)(0);

        if (at >= 0 && high + block + size <= length) {
            global const T_MEMORY *window = signal + signal_offset + at;
            for (int k = 0; k < size; k++) {
                const T tap = T_LOAD(taps, taps_offset + block + k);
                #pragma unroll
                for (int lane = 0; lane < LANES; lane++)
                    parts[lane] = plus(parts[lane], times(T_LOAD(window + k, lane * SPACING), tap));
            }
        } else {
            for (int k = 0; k < size; k++) {
                const T tap = T_LOAD(taps, taps_offset + block + k);
                #pragma unroll
                for (int lane = 0; lane < LANES; lane++) {
                    const long i = at + k + lane * SPACING;
                    if (i >= 0 && i < length)
                        parts[lane] = plus(parts[lane], times(T_LOAD(signal, signal_offset + i), tap));
                }
            }
        }
        #pragma unroll
        for (int lane = 0; lane < LANES; lane++) totals[lane] = plus(totals[lane], parts[lane]);
    }

    #pragma unroll
    for (int lane = 0; lane < LANES; lane++) {
        const long i = first + lane * SPACING;
        if (i < count) T_STORE(sums, sums_offset + i, totals[lane]);
    }
}
