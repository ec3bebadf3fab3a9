// Cholesky on a panel of at most WIDTH columns, which starts on the diagonal and has had all its
// updates. Every work-group factors the diagonal block for itself, along with a block of as many
// rows below it. A work-item holds every PARTS-th element of one row of each block in registers.

#include "linalg/factoring.cl"

#define PARTS (GROUP / WIDTH)
#define OWN (WIDTH / PARTS)

// The present column of both blocks. `diagonal` is in the order of the work-items' own elements.
typedef struct {
    T diagonal[PARTS][OWN], below[WIDTH];
} Column;

// `work` is in Fortran order, and gets the conjugate of the factor below the diagonal block.
// `factor` is in C order, and gets the panel and the zeros that mirror it.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void cholesky_panel(global T *work, long work_offset, global T *factor, long factor_offset,
                           global int *indefinite, long indefinite_offset, long order, long start,
                           long blocks) {
    local Column columns[2] __attribute__((aligned(16)));
    const uint row = get_local_id(0) % WIDTH, part = get_local_id(0) / WIDTH;
    const uint matrix = (uint)get_group_id(0) / (uint)blocks;
    const uint block = (uint)get_group_id(0) % (uint)blocks, lower = row + (block + 1) * WIDTH;
    const uint height = order - start, width = min((uint)WIDTH, height);
    const long corner = (matrix * order + start) * order + start;
    work += work_offset + corner;
    factor += factor_offset + corner;

    T upper_row[OWN], lower_row[OWN];
    #pragma unroll
    for (int k = 0; k < OWN; k++) {
        const uint j = k * PARTS + part;
        upper_row[k] = j <= row && row < height ? work[j * order + row] : (T)0;
        lower_row[k] = lower < height ? work[j * order + lower] : (T)0;
    }
    bool fails = false;
    uint j = 0;
    do {
        ROLLED
        do {
            local Column *column = columns + j % 2;
            const uint turn = j % PARTS, place = (row - j + turn) % WIDTH;
            if (part == turn) {
                column->diagonal[place % PARTS][place / PARTS] = upper_row[0];
                column->below[row] = lower_row[0];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            const REAL square = real_part(column->diagonal[turn][0]);
            const REAL root = sqrt(square), inverse = 1 / root;
            const T upper_entry = column->diagonal[place % PARTS][place / PARTS] * inverse;
            const T lower_entry = column->below[row] * inverse;
            fails |= square <= 0;
            #pragma unroll
            for (int k = 0; k < OWN; k++) {
                const T right = conjugate(column->diagonal[part][k]);
                upper_row[k] = multiply_add(-upper_entry * inverse, right, upper_row[k]);
                lower_row[k] = multiply_add(-lower_entry * inverse, right, lower_row[k]);
            }
            if (part == turn && block == 0 && row < height)
                factor[row * order + j] = row > j ? upper_entry : from_real(row == j ? root : 0);
            if (part == turn && lower < height) {
                factor[lower * order + j] = lower_entry;
                factor[j * order + lower] = 0;
                work[j * order + lower] = conjugate(lower_entry);
            }
        } while (++j % PARTS && j < width);
        // The rows move up, so that element 0 is always the next to be finished.
        #pragma unroll
        for (int k = 1; k < OWN; k++)
            upper_row[k - 1] = upper_row[k], lower_row[k - 1] = lower_row[k];
    } while (j < width);
    if (fails && get_local_id(0) == 0) atomic_or(indefinite + indefinite_offset, 1);
}
