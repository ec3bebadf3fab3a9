// A reduction on a CPU along contiguous elements. A work-item takes several targets, or a split of
// one. Each piece of a row has a total of its own, which keeps the rounding error of sums low.

kernel void $name($arguments) {
    const index_t first_target = get_global_id(0) * p.targets_per_item, split = get_global_id(1);
    const index_t end_target = min(first_target + p.targets_per_item, p.targets);
    const index_t first = split * p.units_per_split, end = min(first + p.units_per_split, p.units);

    for (index_t target = first_target; target < end_target; target++) {
        $locate_target
        lanes_t total = empty_lanes();
        for (index_t unit = first; unit < end; unit++) {
            $locate_unit
            const index_t end_column = min((piece + 1) * PIECE, p.columns);
            lanes_t subtotal = empty_lanes();
            for (index_t column = piece * PIECE; column < end_column; column += WIDTH) {
                const int live = LIVE_LANES(column, end_column);
                $body
                subtotal = take(subtotal, $element, $position, live, false);
            }
            total = unit == first ? subtotal : merge_lanes(total, subtotal);
        }
        store_result(fold_lanes(total), out + split * p.results + target, 1, p.divisor);
    }
}
