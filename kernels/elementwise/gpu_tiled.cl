// Elementwise work on a GPU where some operands are contiguous down the columns and the result is
// contiguous along the rows. Those operands pass through square tiles of local memory, so that
// both the loads and the stores of neighbouring work-items are neighbours.

#define ROWS_AT_ONCE (GROUP / TILE)

kernel void $name($arguments) {
    $tiles
    const index_t unit = get_group_id(0);
    $locate_unit
    const int across = get_local_id(0) % TILE, first = get_local_id(0) / TILE;

    #pragma unroll
    for (int step = 0; step < TILE; step += ROWS_AT_ONCE) {
        // Clamped rather than guarded, so that all the loads are in flight together.
        const int down = first + step;
        const index_t row = min(row_block * TILE + across, p.rows - 1);
        const index_t column = min(column_block * TILE + down, p.columns - 1);
        $fill_tiles
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const index_t column = column_block * TILE + across;
    if (column >= p.columns) return;
    #pragma unroll UNROLL
    for (int step = 0; step < TILE; step += ROWS_AT_ONCE) {
        const int down = first + step;
        const index_t row = row_block * TILE + down;
        if (row >= p.rows) break;
        $body
    }
}
