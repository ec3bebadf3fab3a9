// Sums over runs of one label, which are far fewer to sort into regions than the elements are.
//
// A work-item takes a `span` of the flat array. A run ends with its span, and with its row.

typedef struct {
    long size, span, row_length;
    long lowest, count;  // of the labels that are wanted
} search_t;

typedef struct {
    long first, end, row_end;
    ulong region;  // its label, counted from the lowest
} run_t;

// An empty run at the start of the work-item's span.
static inline run_t before_runs(const search_t *search) {
    const long first = get_global_id(0) * search->span;
    const run_t run = {first, first, (first / search->row_length + 1) * search->row_length, 0};
    return run;
}

// Moves on to the next run of a wanted label, if the span has one.
static inline bool advance(run_t *run, global const L_MEMORY *labels, const search_t *search) {
    const long span_end = min((long)(get_global_id(0) + 1) * search->span, search->size);
    while (run->end < span_end) {
        run->first = run->end;
        if (run->first == run->row_end) run->row_end += search->row_length;
        const long limit = min(span_end, run->row_end);
        const L label = L_LOAD(labels, run->first);
        do run->end++;
        while (run->end < limit && L_LOAD(labels, run->end) == label);
        run->region = (ulong)label - search->lowest;
        if (run->region < search->count) return true;
    }
    return false;
}

kernel void count_runs(global const L_MEMORY *restrict labels, long labels_offset,
                       const search_t search, global long *counts, long counts_offset) {
    run_t run = before_runs(&search);
    if (run.first >= search.size) return;
    long count = 0;
    while (advance(&run, labels + labels_offset, &search)) count++;
    counts[counts_offset + get_global_id(0)] = count;
}

typedef struct {
    long extents[MOMENTS + 1];
} shape_t;

// A run has TOTALS numbers: its length, the sum of its values, and the sum of their products with
// the index along each of MOMENTS axes.
#define TOTALS (2 + MOMENTS)

static inline void sum_up(W *sums, run_t run, global const T_MEMORY *values, long row_length,
                          const shape_t *shape) {
    sums[0] = run.end - run.first;
    sums[1] = sums[TOTALS - 1] = 0;
    for (long at = run.first; at < run.end; at++) {
        const W value = T_LOAD(values, at);
        sums[1] += value;
        if (MOMENTS) sums[TOTALS - 1] += value * (at - (run.row_end - row_length));
    }
    ulong row = run.first / row_length;
    for (int axis = MOMENTS - 2; axis >= 0; row /= shape->extents[axis--])
        sums[2 + axis] = sums[1] * (row % shape->extents[axis]);
}

#define RUN_PARAMETERS                                                                 \
    global const L_MEMORY *restrict labels, long labels_offset, const search_t search, \
    global const T_MEMORY *restrict values, long values_offset, const shape_t shape

// For a GPU: lists the numbers, each with the bin that it belongs in.
kernel void list_runs(RUN_PARAMETERS, global const long *earlier, long earlier_offset,
                      global long *bins, long bins_offset, global W *totals, long totals_offset) {
    run_t run = before_runs(&search);
    if (run.first >= search.size) return;
    long slot = earlier[earlier_offset + get_global_id(0)] * TOTALS;
    while (advance(&run, labels + labels_offset, &search)) {
        W sums[TOTALS];
        sum_up(sums, run, values + values_offset, search.row_length, &shape);
        for (int k = 0; k < TOTALS; k++, slot++) {
            bins[bins_offset + slot] = run.region * TOTALS + k;
            totals[totals_offset + slot] = sums[k];
        }
    }
}

// For a CPU: adds them to a table of the work-item's own, which has `pitch` rows.
kernel void add_runs(RUN_PARAMETERS, global W *restrict tables, long tables_offset, long pitch) {
    run_t run = before_runs(&search);
    tables += tables_offset + get_global_id(0) * pitch * TOTALS;
    for (long k = 0; k < pitch * TOTALS; k++) tables[k] = 0;
    while (advance(&run, labels + labels_offset, &search)) {
        W sums[TOTALS];
        sum_up(sums, run, values + values_offset, search.row_length, &shape);
        for (int k = 0; k < TOTALS; k++) tables[run.region * TOTALS + k] += sums[k];
    }
}
