// LU with row pivoting of a tall panel of at most BLOCK columns, by one work-group.
//
// Waiting for memory is what limits a single compute unit. So the order is Crout's, in strips: a
// strip takes the updates of all earlier strips in one pass when its turn comes, and then each of
// its columns needs one round of loads, from the strip alone.

#include "linalg/factoring.cl"

#define STRIP 4
// The search for the pivot narrows by this factor between two barriers.
#define FAN 16
#define ROW_MASK 0xFFFFFUL

// The largest of these keys names the pivot. The bits of the size, rounded up to ten digits, come
// first; among equals the first row wins. No device has the memory for a row beyond ROW_MASK.
static inline ulong candidate(T value, int row) {
#if REAL_BYTES == 8
    const ulong size = as_ulong(pivot_size(value)) + ROW_MASK;
#else
    const ulong size = (ulong)as_uint(pivot_size(value)) << 32;
#endif
    return (size | ROW_MASK) - row;
}

// Leaves the largest key in place 0.
static inline void find_largest(local ulong *keys) {
    const int id = get_local_id(0);
    #pragma unroll
    for (int live = GROUP; live > 1; live = (live + FAN - 1) / FAN) {
        const int survivors = (live + FAN - 1) / FAN;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < survivors) {
            ulong largest = keys[id];
            #pragma unroll
            for (int k = 1; k < live / survivors; k++)
                largest = max(largest, keys[id + k * survivors]);
            keys[id] = largest;
        }
    }
}

// Subtracts from a row of the strip that starts at column `first` what the earlier strips add.
static inline void catch_up(global T *row, int pitch, local const T (*upper)[BLOCK], int first,
                            int width) {
    T x[STRIP];
    #pragma unroll
    for (int c = 0; c < STRIP; c++) x[c] = first + c < width ? row[(first + c) * pitch] : (T)0;
    #pragma unroll 1
    for (int start = 0; start < first; start += STRIP) {
        T left[STRIP];
        #pragma unroll
        for (int k = 0; k < STRIP; k++) left[k] = row[(start + k) * pitch];
        #pragma unroll
        for (int k = 0; k < STRIP; k++)
            #pragma unroll
            for (int c = 0; c < STRIP; c++)
                x[c] = multiply_add(-left[k], upper[start + k][first + c], x[c]);
    }
    #pragma unroll
    for (int c = 0; c < STRIP; c++)
        if (first + c < width) row[(first + c) * pitch] = x[c];
}

// Finishes a row's element in column j, which is not the first of its strip. The division of the
// column before it by its pivot has waited for this pass.
static inline T next_in_strip(global T *row, int pitch, local const T (*upper)[BLOCK], int first,
                              int j, T divisor) {
    T x = row[j * pitch], multiplier = row[(j - 1) * pitch], left[STRIP - 2];
    #pragma unroll
    for (int k = 0; k < STRIP - 2; k++)
        left[k] = first + k < j - 1 ? row[(first + k) * pitch] : (T)0;
    #pragma unroll
    for (int k = 0; k < STRIP - 2; k++)
        if (first + k < j - 1) x = multiply_add(-left[k], upper[first + k][j], x);
    row[(j - 1) * pitch] = multiplier = over(multiplier, divisor);
    return row[j * pitch] = multiply_add(-multiplier, upper[j - 1][j], x);
}

// The panel is the last `height` rows of packed columns of `order` elements. Its row k is exchanged
// with its row `pivots[k]`. The matrix's `diagonal` gets the pivots, negated where rows moved.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void factor_panel(global T *panel, long panel_offset, global int *pivots, long pivots_offset,
                         global T *diagonal, long diagonal_offset, long matrix_stride, long order,
                         long height, long width) {
    local T upper[BLOCK][BLOCK], pivot_row[BLOCK];
    local ulong keys[GROUP];
    const int id = get_local_id(0), pitch = order, h = height, w = width;
    panel += panel_offset + get_group_id(0) * matrix_stride;
    pivots += pivots_offset + get_group_id(0) * BLOCK;
    diagonal += diagonal_offset + (get_group_id(0) + 1) * order - height;

    T divisor = from_real(1);
    for (int j = 0; j < w; j++) {
        const int first = j / STRIP * STRIP;
        ulong best = 0;
        #pragma unroll 1
        for (int r = j + id; r < h; r += GROUP) {
            global T *row = panel + r;
            if (j == first && j > 0) {
                row[(j - 1) * pitch] = over(row[(j - 1) * pitch], divisor);
                catch_up(row, pitch, upper, first, w);
            }
            const T x = j == first ? row[j * pitch]
                                   : next_in_strip(row, pitch, upper, first, j, divisor);
            best = max(best, candidate(x, r));
        }
        keys[id] = best;
        find_largest(keys);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        const int p = ROW_MASK - (keys[0] & ROW_MASK);
        for (int c = id; c < w; c += GROUP) {
            const T displaced = panel[c * pitch + j];
            pivot_row[c] = panel[c * pitch + p];
            panel[c * pitch + p] = displaced;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // Row j of the upper triangle. Columns of later strips have had no update yet.
        for (int c = id; c < w; c += GROUP) {
            T x = pivot_row[c];
            #pragma unroll 4
            for (int k = c <= j ? j : c < first + STRIP ? first : 0; k < j; k++)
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
