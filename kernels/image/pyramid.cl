// The steps of pyramids of NHWC images in C order, with the filter (1 4 6 4 1) / 16 on both axes.
//
// Images have the type T, and the differences in a Laplacian pyramid have DETAIL. SUM holds 256
// times either. Integers round halves up, and are kept between LOWEST and HIGHEST.

#include "image/strip.cl"
#include "ndimage/boundary.cl"

#if T_IS_FLOAT
#define DIVIDED(sum, bits) ((sum) * ((SUM)1 / (1 << bits)))
#define RESTORED(detail, smooth) ((detail) + (smooth))
#else
#define DIVIDED(sum, bits) (((sum) + (1 << (bits - 1))) >> bits)
// The detail is clamped before the sum, which an edited one could make overflow.
#define RESTORED(detail, smooth) \
    (clamp((SUM)(detail), (SUM)LOWEST - (smooth), (SUM)HIGHEST - (smooth)) + (smooth))
#endif

// One channel of one image.
typedef struct {
    global const T_MEMORY *start;
    int rows, columns, channels;
    int mode;
    SUM border;
} plane;

// The filter reaches two pixels out, which on a line of two is once around its mirror image.
INLINED int place_of(int i, int n, int mode) {
    return near_source_index(mode == MODE_MIRROR && n == 2 ? i & 1 : i, n, mode);
}

INLINED SUM pixel(const plane *p, int row, int column) {
    const int y = place_of(row, p->rows, p->mode), x = place_of(column, p->columns, p->mode);
    const SUM value = T_LOAD(p->start + (long)y * (p->columns * p->channels), x * p->channels);
    return p->mode == MODE_CONSTANT && (y != row || x != column) ? p->border : value;
}

INLINED SUM binomial(SUM a, SUM b, SUM c, SUM d, SUM e) {
    return (a + e) + 4 * (b + d) + 6 * c;
}

INLINED SUM blurred_across(const plane *p, int row, int column) {
    return binomial(pixel(p, row, column - 2), pixel(p, row, column - 1), pixel(p, row, column),
                    pixel(p, row, column + 1), pixel(p, row, column + 2));
}

// Blurs, with the boundary of MODE, and keeps the even rows and columns.
kernel void pyramid_down(global const T_MEMORY *fine, long fine_offset,
                         global T_MEMORY *out, long out_offset, long count, long rows, long columns,
                         long channels, SUM border) {
    const int half_columns = (columns + 1) / 2;
    const strip s = own_strip((rows + 1) / 2, half_columns, channels);
    if (s.image >= count) return;
    const plane p = {fine + fine_offset + s.image * rows * columns * channels + s.channel,
                     rows, columns, channels, MODE, border};
    const int x = 2 * s.column;
    SUM a = blurred_across(&p, 2 * s.first_row - 2, x);
    SUM b = blurred_across(&p, 2 * s.first_row - 1, x);
    SUM c = blurred_across(&p, 2 * s.first_row, x);
    out += out_offset + s.at;
    for (int row = s.first_row; row < s.end_row; row++, out += half_columns * channels) {
        const SUM d = blurred_across(&p, 2 * row + 1, x), e = blurred_across(&p, 2 * row + 2, x);
        T_STORE(out, 0, DIVIDED(binomial(a, b, c, d, e), 8));
        a = c, b = d, c = e;
    }
}

// The filter on samples with zeros between them: at the middle one, or just after it.
INLINED SUM spread(SUM before, SUM middle, SUM after, bool is_odd) {
    return is_odd ? 4 * (middle + after) : (before + after) + 6 * middle;
}

INLINED SUM spread_across(const plane *p, int row, int fine_column) {
    const int x = fine_column / 2;
    return spread(pixel(p, row, x - 1), pixel(p, row, x), pixel(p, row, x + 1), fine_column & 1);
}

// The coarse image at twice its size, along a strip, which starts at an even row.
INLINED void enlarge(SUM *values, global const T_MEMORY *coarse, strip s, int rows, int columns,
                     int channels) {
    const int half_rows = (rows + 1) / 2, half_columns = (columns + 1) / 2;
    const plane p = {coarse + s.image * half_rows * half_columns * channels + s.channel,
                     half_rows, half_columns, channels, MODE_NEAREST, 0};
    SUM before = spread_across(&p, s.first_row / 2 - 1, s.column);
    SUM middle = spread_across(&p, s.first_row / 2, s.column);
    #pragma unroll
    for (int k = 0; k < ROWS; k += 2) {
        const SUM after = spread_across(&p, (s.first_row + k) / 2 + 1, s.column);
        values[k] = DIVIDED(spread(before, middle, after, false), 6);
        values[k + 1] = DIVIDED(spread(before, middle, after, true), 6);
        before = middle, middle = after;
    }
}

// A fine image is the enlarged coarse one plus its detail. Either of the two gives the other.
INLINED void complete_level(bool makes_detail, global const T_MEMORY *coarse, global T_MEMORY *fine,
                            global DETAIL_MEMORY *detail, long count, long rows, long columns,
                            long channels) {
    const strip s = own_strip(rows, columns, channels);
    if (s.image >= count) return;
    SUM smooth[ROWS];
    enlarge(smooth, coarse, s, rows, columns, channels);
    #pragma unroll
    for (int k = 0; k < ROWS; k++) {
        const long at = s.at + k * columns * channels;
        if (s.first_row + k >= rows) continue;
        if (makes_detail) DETAIL_STORE(detail, at, T_LOAD(fine, at) - smooth[k]);
        else T_STORE(fine, at, RESTORED(DETAIL_LOAD(detail, at), smooth[k]));
    }
}

#define LEVEL_PARAMETERS                                                                        \
    global const T_MEMORY *coarse, long coarse_offset, global T_MEMORY *fine, long fine_offset, \
    global DETAIL_MEMORY *detail, long detail_offset, long count, long rows, long columns,      \
    long channels
#define LEVEL_ARGUMENTS                                                                         \
    coarse + coarse_offset, fine + fine_offset, detail + detail_offset, count, rows, columns,   \
    channels

kernel void pyramid_detail(LEVEL_PARAMETERS) {
    complete_level(true, LEVEL_ARGUMENTS);
}

kernel void pyramid_up(LEVEL_PARAMETERS) {
    complete_level(false, LEVEL_ARGUMENTS);
}
