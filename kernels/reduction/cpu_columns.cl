// A reduction on a CPU down columns. A work-item keeps the totals of a strip of columns and walks
// its rows in memory order.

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
        for (int k = 0; k < vectors; k++) totals[k] = NEUTRAL_LANES;

        for (index_t unit = split * p.units_per_split; unit < end; unit++) {
            $locate_unit
            for (int k = 0; k < vectors; k++) {
                const index_t column = first_column + k * WIDTH;
                const int live = min((index_t)WIDTH, columns - k * WIDTH);
                $body
                totals[k] = ORDERED && unit == 0 ? item : merge_lanes(totals[k], item);
            }
        }

        const index_t row_start = split * p.results + target / p.target_pieces * p.columns;
        for (int k = 0; k < vectors; k++) {
            const lanes_t result = totals[k];
            const index_t at = row_start + first_column + k * WIDTH;
            const int live = min((index_t)WIDTH, columns - k * WIDTH);
            $store_result
        }
    }
}
