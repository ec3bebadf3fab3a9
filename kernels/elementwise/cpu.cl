// Elementwise work on a CPU: each work-item computes a block of rows and columns, in vectors.

kernel void $name($arguments) {
    const index_t unit = get_global_id(0);
    $locate_unit
    const index_t first_row = row_block * p.block_rows;
    const index_t end_row = min(first_row + p.block_rows, p.rows);
    const index_t first_column = column_block * p.block_columns;
    const index_t end_column = min(first_column + p.block_columns, p.columns);

    for (index_t row = first_row; row < end_row; row++) {
        for (index_t column = first_column; column < end_column; column += WIDTH) {
            const int live = min((index_t)WIDTH, end_column - column);
            $body
        }
    }
}
