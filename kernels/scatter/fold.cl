// Folding a range of the middle axis of contiguous (rows, count, columns) values into an element.
//
// `totals` spares one work-item from walking a long range. Along its middle axis it has the totals
// of all aligned blocks of 2**FAN_BITS values, then of 2**FAN_BITS such blocks, and so on up to
// blocks of 2**top_bits values.

#include "scatter/places.cl"
#include "scatter/update.cl"

typedef struct {
    long count, columns, total_count, top_bits;
} pyramid_t;

static inline T folded(T result, global const V_MEMORY *values, global const V_MEMORY *totals,
                       const pyramid_t pyramid, element_t e, long first, long end) {
    values += e.row * pyramid.count * pyramid.columns + e.column;
    totals += e.row * pyramid.total_count * pyramid.columns + e.column;
    while (first < end) {
        int bits = 0;
        long level_start = 0;
        for (; bits < pyramid.top_bits; bits += FAN_BITS) {
            const long larger = 1L << (bits + FAN_BITS);
            if ((first & (larger - 1)) || first + larger > end) break;
            if (bits) level_start += pyramid.count >> bits;
        }
        if (bits) {
            const long block = level_start + (first >> bits);
            result = updated(result, V_LOAD(totals, block * pyramid.columns));
            first += 1L << bits;
        } else {
            const long stop = min(end, ((first >> FAN_BITS) + 1) << FAN_BITS);
            for (; first < stop; first++)
                result = updated(result, V_LOAD(values, first * pyramid.columns));
        }
    }
    return result;
}
