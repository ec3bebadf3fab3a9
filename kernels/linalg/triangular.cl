// Solves a x = b in the place of b, for a lower triangle of at most BLOCK rows. A work-item holds
// one element of x, and a work-group takes SIDES columns of one matrix.

#include "linalg/factoring.cl"

// The row whose value arrives at `row` when row k is exchanged with `exchanges[k]`, for k upwards.
static inline int origin(int row, local const int *exchanges, int n) {
    for (int k = n - 1; k >= 0; k--) row = row == k ? exchanges[k] : row == exchanges[k] ? k : row;
    return row;
}

// If `permuted`, a is the top of a factored panel: its diagonal stands for ones, and the rows of b
// are first exchanged as `pivots` says, which may reach below row n.
kernel void solve_lower(global T *b, long b_offset, const Strides in_b, global const T *a,
                        long a_offset, const Strides in_a, global const int *pivots,
                        long pivots_offset, long order, long sides, long permuted) {
    local T triangle[BLOCK][BLOCK + 1], solved[SIDES][BLOCK];
    local int exchanges[BLOCK];
    const int n = order, row = get_local_id(0) % BLOCK, side = get_local_id(0) / BLOCK;
    const uint groups_each = (sides + SIDES - 1) / SIDES, group = get_group_id(0);
    const long matrix = group / groups_each, column = (long)(group % groups_each) * SIDES + side;
    const bool live = row < n && column < sides;
    a += a_offset + matrix * in_a.matrix;
    b += b_offset + matrix * in_b.matrix + column * in_b.column;

    for (int k = side; k <= row && row < n; k += SIDES)
        triangle[row][k] = a[row * in_a.row + k * in_a.column];
    if (side == 0 && row < n)
        exchanges[row] = permuted ? pivots[pivots_offset + matrix * BLOCK + row] : row;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Of the steps that chose one row below the triangle, the last writes what ends up there.
    bool sends_down = live && exchanges[row] >= n;
    for (int k = row + 1; sends_down && k < n; k++) sends_down = exchanges[k] != exchanges[row];
    T x = 0, sent = 0;
    if (live) x = b[(permuted ? origin(row, exchanges, n) : row) * in_b.row];
    if (sends_down) sent = b[origin(exchanges[row], exchanges, n) * in_b.row];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (sends_down) b[exchanges[row] * in_b.row] = sent;

    for (int k = 0; k < n; k++) {
        if (row == k) solved[side][k] = x = permuted ? x : over(x, triangle[k][k]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (live && row > k) x = multiply_add(-triangle[row][k], solved[side][k], x);
    }
    if (live) b[row * in_b.row] = x;
}
