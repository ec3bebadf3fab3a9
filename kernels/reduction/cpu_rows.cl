// A reduction on a CPU along contiguous elements. A work-item takes several targets, or a split of
// one. Each piece of a row has a total of its own, which keeps the rounding error of sums low.

kernel void $name($arguments) {
    const index_t first_target = get_global_id(0) * p.targets_per_item, split = get_global_id(1);
    const index_t end_target = min(first_target + p.targets_per_item, p.targets);
    const index_t end = min((split + 1) * p.units_per_split, p.units);

    for (index_t target = first_target; target < end_target; target++) {
        $locate_target
        lanes_t total = NEUTRAL_LANES;
        for (index_t unit = split * p.units_per_split; unit < end; unit++) {
            $locate_unit
            const index_t end_column = min((piece + 1) * PIECE, p.columns);
            lanes_t subtotal = NEUTRAL_LANES;
            for (index_t column = piece * PIECE; column < end_column; column += WIDTH) {
                const int live = min((index_t)WIDTH, end_column - column);
                $body
                subtotal = merge_lanes(subtotal, item);
            }
            total = merge_lanes(total, subtotal);
        }
        const single_t result = fold_lanes(total);
        const index_t at = split * p.results + target;
        $store_result
    }
}
