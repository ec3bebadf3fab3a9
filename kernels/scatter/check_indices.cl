// Sets the first of two flags if an index lies outside its axis, and the second if one is negative.
// Work-items that set the same flag write the same value.

kernel void check_indices(global const long *indices, long indices_offset,
                          global int *flags, long flags_offset,
                          long count, long extent, long per_item) {
    const long first = get_global_id(0) * per_item, end = min(first + per_item, count);
    long lowest = 0, highest = -1;
    for (long i = first; i < end; i++) {
        lowest = min(lowest, indices[indices_offset + i]);
        highest = max(highest, indices[indices_offset + i]);
    }
    if (lowest < -extent || highest >= extent) flags[flags_offset] = 1;
    if (lowest < 0) flags[flags_offset + 1] = 1;
}
