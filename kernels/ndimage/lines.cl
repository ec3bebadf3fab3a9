// A GPU's filter along the middle axis of three, with no padded copy.
//
// A work-item has a RUN of results on one line, and slides their values through its registers, so
// that a tap takes one load for all of them. A group takes a SPAN of LINES neighbouring lines.
// If the window fits, the group first copies its values to a tile of local memory. Neighbouring
// work-items do that side by side in memory: across the lines, or ALONG them.

#include "ndimage/boundary.cl"

#define SPAN (RUNS * RUN)
#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)
// What a work-item copies of a square of the tile.
#define SHARE (LINES / RUNS)

// `_algorithms/ndimage/lines.py` has the same numbers.
enum { SINGLES, PAIRS, LEAST, GREATEST };

typedef struct {
    long count, length, step;  // of the lines
    long taps, before;         // of the window, which is no longer than a line
} lines_t;

static inline long line_start(const lines_t *lines, long number) {
    const ulong line = min(number, lines->count - 1);
    if (lines->step == 1) return line * lines->length;
    return line + line / lines->step * lines->step * (lines->length - 1);
}

// It has no branch, which would make each load wait for the one before.
static inline T element(global const T_MEMORY *line, int i, const lines_t *lines, int mode,
                        T fill) {
    const int index = near_source_index(i, lines->length, mode);
    const T value = T_LOAD(line, index * lines->step);
    return mode == MODE_CONSTANT && index != i ? fill : value;
}

// As `sums.cl` does, it starts from the centre if it has pairs, and otherwise from the last tap.
kernel void filter_lines(global const T_MEMORY *restrict source, long source_offset,
                         global O *restrict out, long out_offset,
                         global const W *restrict weights, long weights_offset,
                         const lines_t lines, W pair_sign, W divisor, BOUNDARY_PARAMETERS) {
    const int lane = get_local_id(0) % LINES, team = get_local_id(0) / LINES;
    const uint spans = (lines.length + SPAN - 1) / SPAN, group = get_group_id(0);
    const uint bundles = (lines.count + LINES - 1) / LINES;
    const long first_line = (long)(ALONG ? group / spans : group % bundles) * LINES;
    const int first = (ALONG ? group % spans : group / bundles) * SPAN, last_tap = lines.taps - 1;
    const int corner = first - lines.before, own = team * RUN, room = lines.length - first;
    source += source_offset;
    out += out_offset;
    weights += weights_offset;
    long starts[SHARE];
    EACH(k, SHARE) starts[k] = line_start(&lines, first_line + (ALONG ? team + k * RUNS : lane));

#if TILED
    local union {
        T values[2 * SPAN][LINES + 1];
        O results[ALONG ? SPAN : 1][LINES + 1];
    } tile;
#define COPY_SQUARE(at) EACH(k, SHARE) {                                      \
        const int i = (at) + (ALONG ? lane : team + k * RUNS);                \
        const int needed = corner + min(i, SPAN + last_tap - 1);              \
        tile.values[i][ALONG ? team + k * RUNS : lane] =                      \
            element(source + starts[k], needed, &lines, mode, fill);          \
    }
    EACH(square, 2 * SPAN / LINES - 1) COPY_SQUARE(square * LINES)
    if (last_tap > SPAN - LINES) COPY_SQUARE(2 * SPAN - LINES)
    barrier(CLK_LOCAL_MEM_FENCE);
#define VALUE(i) tile.values[own + (i)][lane]
#else
#define VALUE(i) element(source + starts[0], corner + own + (i), &lines, mode, fill)
#endif

#if T_IS_FLOAT
    if (watches) {
        bool is_stray = false;
        EACH(r, RUN) is_stray |= !(fabs(VALUE((int)lines.before + r)) <= limit);
        if (is_stray) witness[witness_offset] = 1;
    }
#endif
    const int steps = FORM == PAIRS ? last_tap / 2 : last_tap;
    W totals[RUN], rising[RUN], falling[RUN];
    EACH(r, RUN) totals[r] = FORM <= PAIRS ? VALUE(steps + r) * weights[0] : VALUE(steps + r);
    EACH(r, RUN - 1) rising[r + 1] = VALUE(r), falling[r] = VALUE(last_tap + r + 1);
    #pragma unroll 4
    for (int k = 0; k < steps; k++) {
        EACH(r, RUN - 1) rising[r] = rising[r + 1], falling[RUN - 1 - r] = falling[RUN - 2 - r];
        rising[RUN - 1] = VALUE(k + RUN - 1), falling[0] = VALUE(last_tap - k);
        EACH(r, RUN) {
            if (FORM == SINGLES) totals[r] += rising[r] * weights[1 + k];
            if (FORM == LEAST) totals[r] = min(totals[r], rising[r]);
            if (FORM == GREATEST) totals[r] = max(totals[r], rising[r]);
#if W_IS_FLOAT
            if (FORM == PAIRS)
                totals[r] += fma(pair_sign, falling[r], rising[r]) * weights[1 + 2 * k];
#endif
        }
    }
    if (FORM == SINGLES && divisor != 1) EACH(r, RUN) totals[r] /= divisor;

#if ALONG
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(r, RUN) tile.results[own + r][lane] = narrow(totals[r]);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(square, SPAN / LINES) EACH(k, SHARE) {
        const int i = square * LINES + lane, line = team + k * RUNS;
        if (i < room && first_line + line < lines.count)
            out[starts[k] + (first + i) * lines.step] = tile.results[i][line];
    }
#else
    if (first_line + lane >= lines.count) return;
    out += starts[0] + (first + own) * lines.step;
    EACH(r, RUN) if (own + r < room) out[r * lines.step] = narrow(totals[r]);
#endif
}
