// Binary search in sorted rows, a work-item for each query. A COMPLEX element is two WORDs.

#include "sorting/keys.cl"

typedef struct {
    int nan_class;  // complex values with a NaN come last, by which of their parts it is in
    WORD real, imag;
} keys_t;

static inline keys_t keys_at(global const WORD *words, size_t i, order_t order) {
    const WORD real = words[COMPLEX ? 2 * i : i], imag = COMPLEX ? words[2 * i + 1] : 0;
    const int nan_class = COMPLEX ? 2 * is_nan(real, order) + is_nan(imag, order) : 0;
    return (keys_t){nan_class, key_of(real, order), COMPLEX ? key_of(imag, order) : 0};
}

static inline bool precedes(keys_t a, keys_t b, bool or_equals) {
    const bool by_imag = (a.imag < b.imag) | ((a.imag == b.imag) & or_equals);
    const bool by_real = (a.real < b.real) | ((a.real == b.real) & by_imag);
    return a.nan_class == b.nan_class ? by_real : a.nan_class < b.nan_class;
}

kernel void search_rows(global const WORD *sorted, long sorted_offset,
                        global const WORD *queries, long queries_offset,
                        global long *places, long places_offset, long length, long total,
                        long per_row, long after_equals, order_t order) {
    const long i = get_global_id(0);
    if (i >= total) return;
    sorted += (1 + COMPLEX) * (sorted_offset + (per_row < total ? i / per_row * length : 0));
    const keys_t query = keys_at(queries, queries_offset + i, order);

    // The place is one of `choices`, from `place` on. No branch depends on the data.
    PLACE place = 0;
    for (PLACE choices = length + 1; choices > 1; choices -= choices / 2) {
        const keys_t probe = keys_at(sorted, place + choices / 2 - 1, order);
        place += choices / 2 & -(PLACE)precedes(probe, query, after_equals);
    }
    places[places_offset + i] = place;
}
