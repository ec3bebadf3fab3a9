// A reduction on a CPU down columns. A work-item keeps the totals of a strip of columns, and walks
// along a batch of rows at a time, so that a total is loaded and stored once for the batch.

kernel void $name($arguments) {
    const index_t first_target = get_global_id(0) * p.targets_per_item, split = get_global_id(1);
    const index_t end_target = min(first_target + p.targets_per_item, p.targets);
    const index_t end = min((split + 1) * p.units_per_split, p.units);

    for (index_t target = first_target; target < end_target; target++) {
        $locate_target
        const index_t first_column = piece * PIECE;
        const index_t columns = min((index_t)PIECE, p.columns - first_column);
        const int vectors = (columns + WIDTH - 1) / WIDTH;
        lanes_t totals[PIECE / WIDTH];
        for (int k = 0; k < vectors; k++) totals[k] = empty_lanes();

        for (index_t first = split * p.units_per_split; first < end; first += BATCH) {
            const index_t end_of_batch = min(first + BATCH, end);
            for (int k = 0; k < vectors; k++) {
                const index_t column = first_column + k * WIDTH;
                const int live = LIVE_LANES(k * WIDTH, columns);
                lanes_t total = totals[k];
                #pragma nounroll
                for (index_t unit = first; unit < end_of_batch; unit++) {
                    $locate_unit
                    $body
                    total = take(total, $element, $position, live, unit == 0);
                }
                totals[k] = total;
            }
        }

        const index_t at = split * p.results + target / p.target_pieces * p.columns + first_column;
        for (int k = 0; k < vectors; k++) {
            const int live = LIVE_LANES(k * WIDTH, columns);
            store_result(totals[k], out + at + k * WIDTH, live, p.divisor);
        }
    }
}
