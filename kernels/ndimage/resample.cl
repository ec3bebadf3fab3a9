// Evaluates a stack of splines of RANK axes, at positions that are LISTED in an array or are an
// affine function of the OUT_RANK indices of the result. Each step rounds as SciPy's does, since
// that decides between two integers wherever a value lies halfway.

#include "ndimage/boundary.cl"
#include "ndimage/spline.cl"

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)
// No line is this long, and it leaves room to count on.
#define FAR ((W)0x1p52f)

// How a position beyond the ends is brought back. `splines.py` has the same numbers.
enum { FOLD_NEVER, FOLD_PERIODIC, FOLD_REFLECT, FOLD_MIRROR, FOLD_OUTSIDE, FOLD_OVERLAPPING };

typedef struct {
    long extents[RANK], layer_size, strides[RANK], out_extents[OUT_RANK];
    long count;  // of all results
    long fold, mode;
} grid_t;

// position = offset + matrix @ (index + shift)
typedef struct {
    W matrix[RANK][OUT_RANK], shift[OUT_RANK], offset[RANK];
    W lasts[RANK];  // the extents less one, since a GPU is slow to convert
    W margin;       // that was added around the samples
    W fill;
} map_t;

// For an `x` that is not within 0 to n - 1. The result is -1 if the constant stands there.
static inline W folded(W x, W n, int fold) {
    if (fold == FOLD_OUTSIDE || !(fabs(x) < FAR)) return -1;
    if (n == 1) return 0;
    const W period = fold == FOLD_PERIODIC ? n
                   : fold == FOLD_OVERLAPPING ? n - 1
                   : fold == FOLD_REFLECT ? 2 * n : 2 * n - 2;
    if (x < 0 && fold == FOLD_PERIODIC) return x + period * (trunc((-1 - x) / period) + 1);
    if (x < 0 && fold == FOLD_OVERLAPPING) return x + period * (trunc(-x / period) + 1);
    const W rest = x - period * trunc(x / period), gap = fold == FOLD_REFLECT;
    if (x > 0) return rest < n ? rest : period - rest - gap;
    if (fold == FOLD_MIRROR) return rest <= 1 - n ? rest + period : -rest;
    return rest < -n ? rest + period : max(-rest, (W)1e-15f) - 1;
}

static inline O rounded(W value) {
#if IS_BOOL
    return narrow(value) != 0;
#elif O_IS_FLOAT
    return value;
#else
    value = value > 0 ? value + (W)0.5f : LOWEST < 0 ? value - (W)0.5f : 0;
    return narrow(value > (W)HIGHEST ? (W)HIGHEST : value < (W)LOWEST ? (W)LOWEST : value);
#endif
}

static inline W value_at(global const T_MEMORY *source, const W *position, const grid_t *grid,
                         const map_t *map) {
    W weights[RANK][ORDER + 1];
    INDEX places[RANK][ORDER + 1];  // negative where the constant stands
    EACH(axis, RANK) {
        const W last = map->lasts[axis];
        W x = position[axis] + map->margin;
        if (!(x >= 0 && x <= last) && grid->fold != FOLD_NEVER) {
            x = folded(x, last + 1, grid->fold);
            if (x <= -1) return map->fill;
        }
        const W knot = spline_weights(x, weights[axis]);
        const INDEX stride = axis == RANK - 1 ? 1 : grid->strides[axis];
        if (knot >= 0 && knot + ORDER <= last) {
            EACH(k, ORDER + 1) places[axis][k] = ((INDEX)knot + k) * stride;
        } else {
            const long first = fabs(knot) < FAR ? knot : -FAR;
            EACH(k, ORDER + 1)
                places[axis][k] = source_index(first + k, grid->extents[axis], grid->mode) * stride;
        }
    }

    W total = 0;
    // Many terms at once would take all of a GPU's registers. So the first axis is a loop, whose
    // weights and places move up a step each time.
#if TERMS <= 16
    #pragma unroll
#else
    #pragma unroll 1
#endif
    for (int step = 0; step <= ORDER; step++) {
#if TERMS <= 256
        #pragma unroll
#endif
        for (int term = 0; term < TERMS / (ORDER + 1); term++) {
            int along[RANK], rest = term;
            INDEX place = 0, signs = 0;
            #pragma unroll
            for (int axis = RANK - 1; axis >= 0; axis--, rest /= ORDER + 1) {
                along[axis] = axis ? rest % (ORDER + 1) : 0;
                place += places[axis][along[axis]];
                signs |= places[axis][along[axis]];
            }
            const bool is_constant = HAS_CONSTANT && signs < 0;
            const W stored = T_LOAD(source, is_constant ? 0 : place);
            W value = is_constant ? map->fill : stored;
            if (ORDER) EACH(axis, RANK) value *= weights[axis][along[axis]];
            total += value;
        }
        EACH(k, ORDER) weights[0][k] = weights[0][k + 1], places[0][k] = places[0][k + 1];
    }
    return total;
}

// A work-item has a PIECE of results that lie SPACING apart.
kernel void resample(global const T_MEMORY *restrict source, long source_offset,
                     global const C_MEMORY *restrict listed, long listed_offset,
                     global O *restrict out, long out_offset, const grid_t grid, const map_t map) {
    long own = get_global_id(0) / SPACING * (SPACING * PIECE) + get_global_id(0) % SPACING;
    const long end = min(own + SPACING * PIECE, grid.count);
    source += source_offset;
    out += out_offset;
    W position[RANK];
#if LISTED
    // Each position is loaded a turn early, so that the wait for it overlaps that for the samples.
    C next[RANK];
#define LOAD_NEXT(i) \
    EACH(axis, RANK) next[axis] = C_LOAD(listed, listed_offset + axis * grid.count + (i))
    if (own >= end) return;
    LOAD_NEXT(own);
    for (; own < end; own += SPACING) {
        EACH(axis, RANK) position[axis] = next[axis];
        LOAD_NEXT(own + SPACING < end ? own + SPACING : own);
        out[own] = rounded(value_at(source, position, &grid, &map));
    }
#else
    while (own < end) {
        // All but the last index hold for the rest of a row.
        INDEX index[OUT_RANK], layer = own;
        #pragma unroll
        for (int k = OUT_RANK - 1; k >= 0; k--) {
            const INDEX extent = grid.out_extents[k], rest = layer < extent ? 0 : layer / extent;
            index[k] = layer - rest * extent;
            layer = rest;
        }
        W row_start[RANK], column = index[OUT_RANK - 1];
        EACH(axis, RANK) {
            row_start[axis] = map.offset[axis];
            EACH(k, OUT_RANK - 1)
                row_start[axis] += (index[k] + map.shift[k]) * map.matrix[axis][k];
        }
        const long row_end = min(end, own - index[OUT_RANK - 1] + grid.out_extents[OUT_RANK - 1]);
        for (; own < row_end; own += SPACING, column += SPACING) {
            const W moved = column + map.shift[OUT_RANK - 1];
            EACH(axis, RANK)
                position[axis] = row_start[axis] + moved * map.matrix[axis][OUT_RANK - 1];
            out[own] = rounded(value_at(source + layer * grid.layer_size, position, &grid, &map));
        }
    }
#endif
}
