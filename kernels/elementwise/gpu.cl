// Elementwise work on a GPU: each work-item computes one vector of a row.
//
// Where memory is aligned, a vector's lanes are neighbours (LANE_STEP is 1) and move in one access.
// Otherwise they lie LANE_STEP apart, and neighbouring work-items take neighbouring elements.
// The columns need not be the fastest axis in memory: for short rows, the plan picks a slower one.

kernel void $name($arguments) {
    if (get_global_id(0) >= p.units) return;
    const index_t unit = get_global_id(0);
    $locate_unit
    const index_t column = piece / LANE_STEP * (LANE_STEP * WIDTH) + piece % LANE_STEP;
    if (LANE_STEP > 1 && column >= p.columns) return;
    const int live = RAGGED ? min((index_t)WIDTH, (p.columns - column - 1) / LANE_STEP + 1) : WIDTH;
    $body
}
