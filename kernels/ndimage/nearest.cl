// The exact Euclidean distance transform, an axis at a time. For each place p along an axis, the
// `nearest` is the first q with the `least`  costs[q] + (spacing * (p - q))^2.

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)
#define SQUARED(q) (((q) - p) * spacing * (((q) - p) * spacing))

// On the first axis, a cost is 0 where the mask is not set and otherwise infinite, so one sweep
// each way will do. A work-item takes a few COLUMNS.
kernel void nearest_in_columns(global const uchar *restrict mask, long mask_offset,
                               global W *restrict least, long least_offset,
                               global int *restrict nearest, long nearest_offset,
                               long length, long inner, W spacing) {
    const long first = get_global_id(0) * COLUMNS;
    if (first >= inner) return;
    const int width = COLUMNS == 1 ? 1 : min(inner - first, (long)COLUMNS);
    mask += mask_offset + first;
    least += least_offset + first;
    nearest += nearest_offset + first;
    int met[COLUMNS];  // the last zero, or -1
    for (int k = 0; k < width; k++) met[k] = -1;
    for (int start = 0; start < length; start += SWEEP) {
        for (int k = 0; k < width; k++) {
            uchar is_set[SWEEP];
            EACH(j, SWEEP) is_set[j] = mask[min((long)start + j, length - 1) * inner + k];
            EACH(j, SWEEP) {
                met[k] = is_set[j] ? met[k] : start + j;
                if (start + j < length) nearest[(start + j) * inner + k] = met[k];
            }
        }
    }
    for (int k = 0; k < width; k++) met[k] = -1;
    for (int start = length - 1; start >= 0; start -= SWEEP) {
        for (int k = 0; k < width; k++) {
            int before[SWEEP];
            EACH(j, SWEEP) before[j] = nearest[max(start - j, 0) * inner + k];
            EACH(j, SWEEP) {
                const int p = start - j, after = met[k] = before[j] == p ? p : met[k];
                const bool is_after = before[j] < 0 || (after >= 0 && after - p < p - before[j]);
                const int q = is_after ? after : before[j];
                if (p < 0) continue;
                least[p * inner + k] = q < 0 ? INFINITY : SQUARED(q);
                nearest[p * inner + k] = max(q, 0);
            }
        }
    }
}

typedef struct {
    long outer, length, inner;
    long step;    // between the places that this launch solves
    long solved;  // between those that earlier launches did, or 0
    long count;   // of the places to solve in a line
    long piece;   // of neighbouring places in memory, for a work-item
} level_t;

// On any axis, q never falls as p rises. So places are solved at ever finer steps, each between
// the answers of its two solved neighbours: a step takes a few times the line's length at most.
kernel void nearest_along(global const W *restrict costs, long costs_offset,
                          global W *restrict least, long least_offset,
                          global int *nearest, long nearest_offset,
                          const level_t level, W spacing) {
    const long first = get_global_id(0) * level.piece;
    const long end = min(first + level.piece, level.outer * level.count * level.inner);
    const ulong row = first / level.inner;
    long across = first - row * level.inner, layer = row / level.count;
    int number = row - layer * level.count;

    for (long own = first; own < end; own++) {
        const long line = layer * level.length * level.inner + across;
        int p = number * level.step, low = 0, high = level.length - 1;
        if (level.solved) {
            const long before = number / (RATIO - 1) * level.solved, after = before + level.solved;
            p = before + (number % (RATIO - 1) + 1) * level.step;
            low = nearest[nearest_offset + line + before * level.inner];
            // Rounding can put two answers of equal cost out of order.
            if (after < level.length)
                high = max(low, nearest[nearest_offset + line + after * level.inner]);
        }
#define COST(q) (SQUARED(q) + costs[costs_offset + line + (q) * level.inner])
        const int start = clamp(p, low, high);
        int found = start;
        W best = COST(start);
        // Outwards, until the distance alone is too much. The loads of a batch overlap.
        for (int next = start - 1; next >= low && SQUARED(next) <= best; next -= BATCH) {
            EACH(k, BATCH) {
                const int q = max(next - k, low);
                const W cost = COST(q);
                if (cost <= best) best = cost, found = q;
            }
        }
        for (int next = start + 1; next <= high && SQUARED(next) < best; next += BATCH) {
            EACH(k, BATCH) {
                const int q = min(next + k, high);
                const W cost = COST(q);
                if (cost < best) best = cost, found = q;
            }
        }
        least[least_offset + line + p * level.inner] = best;
        nearest[nearest_offset + line + p * level.inner] = found;

        if (++across < level.inner) continue;
        across = 0;
        if (++number == level.count) number = 0, layer++;
    }
}
