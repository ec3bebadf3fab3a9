// ufunc.reduceat, with a work-item for each element of the (rows, segments, columns) result.

#include "scatter/fold.cl"

kernel void reduce_segments(global T_MEMORY *restrict out, long out_offset,
                            global const long *starts, long starts_offset,
                            global const V_MEMORY *values, long values_offset,
                            global const V_MEMORY *totals, long totals_offset,
                            const pyramid_t pyramid, long rows, long segments) {
    const element_t e = own_element(rows, segments, pyramid.columns);
    if (e.row >= rows) return;
    values += values_offset;
    const long first = starts[starts_offset + e.i];
    const long end = e.i + 1 < segments ? starts[starts_offset + e.i + 1] : pyramid.count;
    const T head = V_LOAD(values, (e.row * pyramid.count + first) * pyramid.columns + e.column);
    const T result = folded(head, values, totals + totals_offset, pyramid, e, first + 1, end);
    T_STORE(out, out_offset + get_global_id(0), result);
}
