// A scatter that takes the offsets one after another, as NumPy does. A work-item has a strip of
// the columns of one row to itself.

#include "scatter/places.cl"
#include "scatter/update.cl"

kernel void scatter_in_order(global T_MEMORY *restrict target, long target_offset,
                             global const long *restrict offsets, long offsets_offset,
                             global const V_MEMORY *restrict values, long values_offset,
                             const places_t p, long strip, long strips) {
    element_t e = own_element(p.rows, 1, strips);
    if (e.row >= p.rows) return;
    e.column *= strip;
    const int columns = min(strip, p.columns - e.column);
    target += target_offset + target_at(p, e, 0);
    values += values_offset + value_at(p, e);
    offsets += offsets_offset;

    if (columns == 1) {
        for (long i = 0; i < p.count; i++) {
            const V value = V_LOAD(values, i * p.value_strides[1]);
            T_STORE(target, offsets[i], updated(T_LOAD(target, offsets[i]), value));
        }
        return;
    }
    for (long i = 0; i < p.count; i++) {
        for (int k = 0; k < columns; k++) {
            const long at = offsets[i] + k * p.column_stride;
            const V value = V_LOAD(values, i * p.value_strides[1] + k * p.value_strides[2]);
            T_STORE(target, at, updated(T_LOAD(target, at), value));
        }
    }
}
