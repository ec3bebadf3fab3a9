// LU with row pivoting of a tall panel of at most BLOCK columns, by one work-group.
//
// It is Crout's order, in which a column is written once its turn comes and not before: the memory
// traffic of a single compute unit is what limits this kernel.

#include "linalg/factoring.cl"

// The search for the pivot narrows by this factor between two barriers.
#define FAN 16

// Leaves in place 0 the largest size and its row; among equals, the first.
static inline void find_largest(local REAL *sizes, local int *rows) {
    const int id = get_local_id(0);
    #pragma unroll
    for (int live = GROUP; live > 1; live = (live + FAN - 1) / FAN) {
        const int survivors = (live + FAN - 1) / FAN;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < survivors) {
            REAL largest = sizes[id];
            int row = rows[id];
            #pragma unroll
            for (int k = 1; k < live / survivors; k++) {
                const REAL size = sizes[id + k * survivors];
                const int other = rows[id + k * survivors];
                if (size > largest || (size == largest && other < row)) largest = size, row = other;
            }
            sizes[id] = largest;
            rows[id] = row;
        }
    }
}

// The panel's columns are packed, and `pitch` apart. Row k is exchanged with row `pivots[k]`, and
// `diagonal` gets the pivots' values, negated where that is another row.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void factor_panel(global T *panel, long panel_offset, global int *pivots, long pivots_offset,
                         global T *diagonal, long diagonal_offset, long matrix_stride, long pitch,
                         long height, long width) {
    local T upper[BLOCK][BLOCK], pivot_row[BLOCK];
    local REAL sizes[GROUP];
    local int rows[GROUP];
    const int id = get_local_id(0), h = height, w = width;
    panel += panel_offset + get_group_id(0) * matrix_stride;
    pivots += pivots_offset + get_group_id(0) * BLOCK;
    diagonal += diagonal_offset + get_group_id(0) * pitch;

    // The division of a column by its pivot waits for the next column's pass over the rows.
    T divisor = from_real(1);
    for (int j = 0; j < w; j++) {
        REAL largest = -1;
        int best = j;
        for (int r = j + id; r < h; r += GROUP) {
            T x = panel[j * pitch + r];
            if (j > 0) {
                const T undivided = panel[(j - 1) * pitch + r];
                #pragma unroll 8
                for (int k = 0; k < j - 1; k++)
                    x = multiply_add(-panel[k * pitch + r], upper[k][j], x);
                const T multiplier = panel[(j - 1) * pitch + r] = over(undivided, divisor);
                panel[j * pitch + r] = x = multiply_add(-multiplier, upper[j - 1][j], x);
            }
            if (pivot_size(x) > largest) largest = pivot_size(x), best = r;
        }
        sizes[id] = largest;
        rows[id] = best;
        find_largest(sizes, rows);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        const int p = rows[0];
        for (int c = id; c < w; c += GROUP) {
            const T displaced = panel[c * pitch + j];
            pivot_row[c] = panel[c * pitch + p];
            panel[c * pitch + p] = displaced;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int c = id; c < w; c += GROUP) {
            T x = pivot_row[c];
            for (int k = 0; k < (c > j ? j : 0); k++)
                x = multiply_add(-pivot_row[k], upper[k][c], x);
            panel[c * pitch + j] = upper[j][c] = x;
        }
        const T pivot = pivot_row[j];
        divisor = is_zero(pivot) ? from_real(1) : pivot;
        if (id == 0) {
            pivots[j] = p;
            diagonal[j] = p == j ? pivot : -pivot;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    for (int r = w + id; r < h; r += GROUP)
        panel[(w - 1) * pitch + r] = over(panel[(w - 1) * pitch + r], divisor);
}
