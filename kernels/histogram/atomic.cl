// Counts of samples on a GPU, added to 32-bit `counts` with atomics, which for integers gives the
// same result in any order. Up to LOCAL_BINS are first counted by each group for itself. Groups
// take turns among several `copies` of the counts, so that fewer wait on a crowded bin.

#include "histogram/bins.cl"

kernel void count_bins(global const T_MEMORY *samples, long samples_offset,
                       global const E_MEMORY *edges, long edges_offset,
                       global uint *counts, long counts_offset, long size, long bin_count, long copies) {
    local uint tally[LOCAL_BINS];
    const bins_t bins = describe_bins(edges + edges_offset, bin_count);
    const int worker = get_local_id(0), local_bins = bin_count <= LOCAL_BINS ? bin_count : 0;
    samples += samples_offset;
    counts += counts_offset + (uint)get_group_id(0) % (uint)copies * bin_count;

    for (int bin = worker; bin < local_bins; bin += GROUP) tally[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const long step = get_num_groups(0) * (long)(GROUP * ITEMS);
    for (long at = get_group_id(0) * (long)(GROUP * ITEMS) + worker; at < size; at += step) {
        // All loads start before the first is used.
        T items[ITEMS];
        #pragma unroll
        for (int i = 0; i < ITEMS; i++) items[i] = T_LOAD(samples, min(at + i * GROUP, size - 1));
        #pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            const int bin = at + i * GROUP < size ? bin_of(items[i], bins) : -1;
            if (bin >= 0 && local_bins) atomic_inc(&tally[bin]);
            else if (bin >= 0) atomic_inc(&counts[bin]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = worker; bin < local_bins; bin += GROUP)
        if (tally[bin]) atomic_add(&counts[bin], tally[bin]);
}
