// The distances between two sets of points, each given with a row for each coordinate.
//
// A work-item has ROWS points of the first set and a vector of the second in registers. Rows of
// both are padded to whole blocks. Coordinates are added in order, as SciPy adds them.

#include "ndimage/lanes.cl"

#define EACH_ROW _Pragma("unroll") for (int row = 0; row < ROWS; row++)

// `_algorithms/pairwise.py` has the same numbers.
enum { CITYBLOCK, SQUARED_EUCLIDEAN, EUCLIDEAN, CHEBYSHEV, MINKOWSKI, COSINE };

typedef struct {
    long count, other_count, dimensions;
    long pitch, other_pitch;
    long bands;         // of ROWS points in the first set
    long is_condensed;  // the sets are one, and only the pairs above the diagonal are stored
} sets_t;

static inline T_LANES with_coordinate(T_LANES total, T a, T_LANES b, T weight, T power) {
    if (METRIC == COSINE) return total + a * b;
    const T_LANES gap = a - b;
    if (METRIC == CHEBYSHEV) return !WEIGHTED || weight > 0 ? fmax(total, fabs(gap)) : total;
    const T_LANES term = METRIC == CITYBLOCK ? fabs(gap)
                       : METRIC == MINKOWSKI ? pow(fabs(gap), (T_LANES)power) : gap * gap;
    return total + (WEIGHTED ? weight * term : term);
}

// For the cosine, one more row of each set has the squared norms.
kernel void pair_distances(global const T *restrict points, long points_offset,
                           global const T *restrict others, long others_offset,
                           global const T *restrict weights, long weights_offset,
                           global T *restrict out, long out_offset, const sets_t sets, T power) {
    // Neighbouring teams share their block of the second set.
    const ulong team = get_global_id(0) / SPACING, block = team / sets.bands;
    const long first = (team - block * sets.bands) * ROWS;
    const long column = block * BLOCK + get_global_id(0) % SPACING;
    if (column >= sets.other_count || (sets.is_condensed && column + BLOCK <= first)) return;
    points += points_offset + first;
    others += others_offset + column;

    T_LANES totals[ROWS];
    EACH_ROW totals[row] = 0;
    for (long k = 0; k < sets.dimensions; k++, points += sets.pitch, others += sets.other_pitch) {
        const T_LANES b = load(others);
        const T weight = WEIGHTED ? weights[weights_offset + k] : 1;
        EACH_ROW totals[row] = with_coordinate(totals[row], points[row], b, weight, power);
    }

    EACH_ROW {
        const long i = first + row;
        if (i >= sets.count) continue;
        T_LANES distance = totals[row];
        if (METRIC == EUCLIDEAN) distance = sqrt(distance);
        if (METRIC == MINKOWSKI) distance = pow(distance, (T_LANES)(1 / power));
        if (METRIC == COSINE) {
            const T_LANES cosine = distance / (sqrt(points[row]) * sqrt(load(others)));
            distance = 1 - (fabs(cosine) > 1 ? copysign((T_LANES)1, cosine) : cosine);
        }
        const long left_out = sets.is_condensed ? (i + 1) * (i + 2) / 2 : 0;
        const long at = out_offset + i * sets.other_count + column - left_out;
        if (!sets.is_condensed || column > i) {
            store(distance, out + at, sets.other_count - column);
        } else {
            T lanes[LANES];
            vstore$N(distance, 0, lanes);
            for (int lane = 0; lane < LANES; lane++) {
                const long j = column + lane * SPACING;
                if (j > i && j < sets.other_count) out[at + lane * SPACING] = lanes[lane];
            }
        }
    }
}
