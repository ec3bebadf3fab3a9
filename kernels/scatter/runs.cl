// ufunc.at on a GPU, once the offsets and their values have been sorted stably. The work-item at
// the start of each run of equal offsets folds the whole run into the target.

#include "scatter/fold.cl"

// Gallops, since most runs are short.
static inline long end_of_run(global const long *offsets, long first, long count) {
    long last = first, step = 1;
    for (; last + step < count && offsets[last + step] == offsets[first]; step *= 2) last += step;
    for (step /= 2; step; step /= 2)
        if (last + step < count && offsets[last + step] == offsets[first]) last += step;
    return last + 1;
}

kernel void update_runs(global T_MEMORY *restrict target, long target_offset,
                        global const long *offsets, long offsets_offset,
                        global const V_MEMORY *values, long values_offset,
                        global const V_MEMORY *totals, long totals_offset,
                        const pyramid_t pyramid, const places_t p) {
    const element_t e = own_element(p.rows, p.count, p.columns);
    offsets += offsets_offset;
    if (e.row >= p.rows || (e.i && offsets[e.i - 1] == offsets[e.i])) return;
    target += target_offset + target_at(p, e, offsets[e.i]);
    const T result = folded(T_LOAD(target, 0), values + values_offset, totals + totals_offset,
                            pyramid, e, e.i, end_of_run(offsets, e.i, p.count));
    T_STORE(target, 0, result);
}
