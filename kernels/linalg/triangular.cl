// Solves a x = b in the place of b, for a lower triangle. A work-group takes SIDES columns of one
// matrix, BLOCK rows at a time, of which each work-item holds one element.

#include "linalg/factoring.cl"

// The row whose value arrives at `row` when row k is exchanged with `exchanges[k]`, for k upwards.
static inline int origin(int row, local const int *exchanges, int n) {
    for (int k = n - 1; k >= 0; k--) row = row == k ? exchanges[k] : row == exchanges[k] ? k : row;
    return row;
}

// Exchanges the rows of a column, and returns the value of `row`, which is not written.
static inline T exchange(global T *column, long stride, local const int *exchanges, int n, int row,
                         bool live) {
    // Of the steps that chose one row below the first n, the last writes what ends up there.
    bool sends_down = live && exchanges[row] >= n;
    for (int k = row + 1; sends_down && k < n; k++) sends_down = exchanges[k] != exchanges[row];
    T kept = 0, sent = 0;
    if (live) kept = column[origin(row, exchanges, n) * stride];
    if (sends_down) sent = column[origin(exchanges[row], exchanges, n) * stride];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (sends_down) column[exchanges[row] * stride] = sent;
    return kept;
}

// If `permuted`, a is the top of a factored panel, of at most BLOCK rows: its diagonal stands for
// ones, and the rows of b are first exchanged as `pivots` says, which may reach below the triangle.
kernel void solve_lower(global T *b, long b_offset, const Strides in_b, global const T *a,
                        long a_offset, const Strides in_a, global const int *pivots,
                        long pivots_offset, long order, long sides, long permuted) {
    local T triangle[BLOCK][BLOCK + 1], solved[SIDES][BLOCK];
    local int exchanges[BLOCK];
    const int row = get_local_id(0) % BLOCK, side = get_local_id(0) / BLOCK;
    const uint groups_each = (sides + SIDES - 1) / SIDES, group = get_group_id(0);
    const long matrix = group / groups_each, column = (long)(group % groups_each) * SIDES + side;
    a += a_offset + matrix * in_a.matrix;
    b += b_offset + matrix * in_b.matrix + column * in_b.column;

    if (permuted && side == 0 && row < order)
        exchanges[row] = pivots[pivots_offset + matrix * BLOCK + row];
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool takes_part = permuted && row < order && column < sides;
    T x = exchange(b, in_b.row, exchanges, order, row, takes_part);

    for (int top = 0; top < order; top += BLOCK) {
        const int n = min(BLOCK, (int)order - top);
        const bool live = row < n && column < sides;
        global const T *a_row = a + (top + row) * in_a.row;
        for (int k = side; k <= row && row < n; k += SIDES)
            triangle[row][k] = a_row[(top + k) * in_a.column];
        if (live && !permuted) {
            x = b[(top + row) * in_b.row];
            #pragma unroll 8
            for (int k = 0; k < top; k++)
                x = multiply_add(-a_row[k * in_a.column], b[k * in_b.row], x);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < n; k++) {
            if (row == k) solved[side][k] = x = permuted ? x : over(x, triangle[k][k]);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (live && row > k) x = multiply_add(-triangle[row][k], solved[side][k], x);
        }
        if (live) b[(top + row) * in_b.row] = x;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
