// A reduction on a GPU along many rows of a few elements each. To have enough loads in flight, a
// work-item takes a batch of rows.

kernel void $name($arguments) {
    const index_t first = (index_t)get_group_id(0) * (BATCH * GROUP) + get_local_id(0);
    if (first >= p.targets) return;

    lanes_t totals[BATCH];
    #pragma unroll
    for (int k = 0; k < BATCH; k++) totals[k] = empty_lanes();

    #pragma nounroll
    for (index_t unit = 0; unit < p.units; unit++) {
        $locate_unit
        const index_t column = piece * WIDTH;
        const int live = LIVE_LANES(column, p.columns);
        element_t elements[BATCH];
        position_t positions[BATCH];
        #pragma unroll
        for (int k = 0; k < BATCH; k++) {
            const index_t target = first + k * GROUP < p.targets ? first + k * GROUP : first;
            $locate_target
            $body
            elements[k] = $element;
            positions[k] = $position;
        }
        #pragma unroll
        for (int k = 0; k < BATCH; k++)
            totals[k] = take(totals[k], elements[k], positions[k], live, false);
    }

    #pragma unroll
    for (int k = 0; k < BATCH; k++)
        if (first + k * GROUP < p.targets)
            store_result(fold_lanes(totals[k]), out + first + k * GROUP, 1, p.divisor);
}
