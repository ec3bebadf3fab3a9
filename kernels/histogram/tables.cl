// Each work-item adds the weights (or ones) of its share of the samples to a table of its own, so
// the order of the additions depends on the sizes alone. Its share is `run` samples, `step` apart.

#include "histogram/bins.cl"

kernel void total_bins(global const T_MEMORY *samples, long samples_offset,
                       global const E_MEMORY *edges, long edges_offset,
                       global const W *weights, long weights_offset,
                       global W *tables, long tables_offset, long size, long bin_count,
                       long pitch, long run, long step) {
    const bins_t bins = describe_bins(edges + edges_offset, bin_count);
    const long task = get_global_id(0), first = step == 1 ? task * run : task;
    const long end = min(first + run * step, size);
    global W *table = tables + tables_offset + task * pitch;
    for (long at = first; at < end; at += step) {
        const int bin = bin_of(T_LOAD(samples, samples_offset + at), bins);
        if (bin >= 0) table[bin] += WEIGHTED ? weights[weights_offset + at] : (W)1;
    }
}
