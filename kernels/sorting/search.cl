// Binary search in sorted rows, a work-item for each query. A COMPLEX element is two WORDs.

#include "sorting/keys.cl"

static inline bool precedes(global const WORD *a, global const WORD *b, order_t order) {
#if COMPLEX
    // Values with a NaN come last: first those with a real part, then those with an imaginary one.
    const int a_class = 2 * is_nan(a[0], order) + is_nan(a[1], order);
    const int b_class = 2 * is_nan(b[0], order) + is_nan(b[1], order);
    if (a_class != b_class) return a_class < b_class;
    if (key_of(a[0], order) == key_of(b[0], order)) return key_of(a[1], order) < key_of(b[1], order);
#endif
    return key_of(a[0], order) < key_of(b[0], order);
}

kernel void search(global const WORD *sorted, long sorted_offset, global const WORD *queries,
                   long queries_offset, global long *places, long places_offset, long length,
                   long total, long per_row, long after_equals, order_t order) {
    const long i = get_global_id(0), words = 1 + COMPLEX;
    if (i >= total) return;
    sorted += words * (sorted_offset + (per_row < total ? i / per_row * length : 0));
    global const WORD *query = queries + words * (queries_offset + i);

    // The place is one of `choices`, from `place` on. All work-items take equally many steps.
    long place = 0;
    for (long choices = length + 1; choices > 1; choices -= choices / 2) {
        global const WORD *probe = sorted + words * (place + choices / 2 - 1);
        const bool beyond = after_equals ? !precedes(query, probe, order)
                                         : precedes(probe, query, order);
        place += beyond ? choices / 2 : 0;
    }
    places[places_offset + i] = place;
}
