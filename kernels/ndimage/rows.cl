// Shares out the rows of a result in C order. SPACING work-items take a piece of a row, and their
// neighbours the same piece of the next rows, whose windows overlap with theirs.

#include "ndimage/lanes.cl"

typedef struct {
    long count, length, piece;
    long extents[OUTER];  // of the axes that number the rows
    long strides[OUTER];  // of the same axes in the source
} rows_t;

typedef struct {
    long row, first, end;
} piece_t;

static inline piece_t own_piece(const rows_t *rows) {
    const ulong team = get_global_id(0) / SPACING, part = team / rows->count;
    const long start = part * rows->piece;
    const piece_t piece = {team - part * rows->count, start + get_global_id(0) % SPACING,
                           min(start + rows->piece, rows->length)};
    return piece;
}

// Where a row starts in the source.
static inline long row_start(const rows_t *rows, ulong row) {
    long start = 0;
    #pragma unroll
    for (int axis = OUTER - 1; axis > 0; axis--) {
        const ulong rest = row / rows->extents[axis];
        start += (row - rest * rows->extents[axis]) * rows->strides[axis];
        row = rest;
    }
    return start + row * rows->strides[0];
}
