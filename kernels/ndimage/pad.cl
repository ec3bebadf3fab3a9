// Copies an array in C order into a larger one, so that no window needs to know about edges.

#include "ndimage/boundary.cl"
#include "ndimage/rows.cl"

typedef struct {
    long extents[OUTER], margins[OUTER];  // in the source, and before it
    long extent, margin;                  // the same along a row, in pixels
    long channels;                        // the elements of a pixel
    long total;                           // the elements to write, which may end within a row
} padding_t;

// Negative for the constant.
static inline long place_in_row(long x, const padding_t *p, int mode) {
    const long place = x - p->margin * p->channels;
    if (place >= 0 && place < p->extent * p->channels) return place;
    const long pixel = p->channels == 1 ? x : x / p->channels;
    const long index = source_index(pixel - p->margin, p->extent, mode);
    return index < 0 ? -1 : x + (index - pixel) * p->channels;
}

kernel void pad(global const T *restrict source, long source_offset,
                global T *restrict out, long out_offset,
                const rows_t rows, const padding_t p, BOUNDARY_PARAMETERS) {
    const piece_t piece = own_piece(&rows);
    const long end = min(piece.end, p.total - piece.row * rows.length);
    out += out_offset + piece.row * rows.length;
    source += source_offset;
    bool is_constant = false;
    ulong row = piece.row;
    #pragma unroll
    for (int axis = OUTER - 1; axis >= 0; axis--) {
        const ulong rest = axis ? row / rows.extents[axis] : 0;
        const long place = row - rest * rows.extents[axis] - p.margins[axis];
        const long index = source_index(place, p.extents[axis], mode);
        is_constant |= index < 0;
        source += max(index, 0L) * rows.strides[axis];
        row = rest;
    }

    const long left = p.margin * p.channels, right = left + p.extent * p.channels;
    T_LANES strays = 0;
    for (long x = piece.first; x < end; x += BLOCK) {
        T_LANES values = fill;
        // The lanes of a GPU's warp go one way together.
        const long start = x - piece.first % SPACING;
        if (!is_constant && start >= left && start + BLOCK <= right) {
            values = load(source + (x - left));
        } else if (!is_constant) {
            long places[LANES];
            #pragma unroll
            for (int lane = 0; lane < LANES; lane++)
                places[lane] = place_in_row(min(x + lane * SPACING, end - 1), &p, mode);
            #pragma unroll
            for (int lane = 0; lane < LANES; lane++) {
                const T value = source[max(places[lane], 0L)];
                ((T *)&values)[lane] = places[lane] < 0 ? fill : value;
            }
        }
#if T_IS_FLOAT
        strays = fabs(values) <= limit ? strays : 1;
#elif IS_BOOL
        values = min(values, (T_LANES)1);
#endif
        store(values, out + x, end - x);
    }
#if T_IS_FLOAT
    if (watches && any(strays != 0)) witness[witness_offset] = 1;
#endif
}
