// A window that slides over a padded array. Its `taps` are offsets from its first corner.
// Lanes beyond the end of a row read on into the next, or into the slack after the last.

#include "ndimage/rows.cl"

typedef $W$N W_LANES;

#define WINDOW_PARAMETERS                                                              \
    global const T *restrict source, long source_offset, global O *restrict out,       \
    long out_offset, global const long *restrict taps, long taps_offset, long tap_count, \
    const rows_t rows

// Repeats a statement that uses TAP and ends with RESULT.
#define FOR_EACH_BLOCK                                       \
    const piece_t piece = own_piece(&rows);                  \
    source += source_offset + row_start(&rows, piece.row);   \
    out += out_offset + piece.row * rows.length;             \
    taps += taps_offset;                                     \
    for (long x = piece.first; x < piece.end; x += BLOCK)

#define TAP(k) load(source + x + taps[k])
#define RESULT(value) store(NARROWED(value), out + x, piece.end - x)
