// An inclusive scan of one value of type A from each work-item of a group, with `combine`.
//
// `shared` has room for two values for each work-item. The result points into it, at every
// work-item's prefix, and a barrier must lie between reading that and the next call.

static inline local const A *scan_group(A value, local A *shared) {
    const int worker = get_local_id(0), workers = get_local_size(0);
    int current = 0, gap = 0;
    // PoCL copies all that follows a barrier which might be skipped, so this loop always runs.
    do {
        if (gap && worker >= gap) value = combine(shared[current + worker - gap], value);
        current = workers - current;
        shared[current + worker] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        gap = gap ? 2 * gap : 1;
    } while (gap < workers);
    return shared + current;
}
