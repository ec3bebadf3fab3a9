// add.at for integers of 32 or 64 bits on a GPU. Their sum is the same in any order.

#include "scatter/places.cl"

kernel void add_integers(global T_MEMORY *target, long target_offset,
                         global const long *offsets, long offsets_offset,
                         global const T_MEMORY *values, long values_offset, const places_t p) {
    const element_t e = own_element(p.rows, p.count, p.columns);
    if (e.row >= p.rows) return;
    target += target_offset + target_at(p, e, offsets[offsets_offset + e.i]);
    const ulong value = values[values_offset + value_at(p, e)];

    // Not every device has 64-bit atomics, so the low word carries into the high one.
    global uint *words = (global uint *)target;
    const uint before = atomic_add(words, (uint)value);
    const uint high = (value >> 32) + (before + (uint)value < before);
    if (sizeof(T) == 8 && high) atomic_add(words + 1, high);
}
