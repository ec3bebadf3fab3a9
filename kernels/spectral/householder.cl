// The steps of Householder reductions of large matrices, one in each launch.
#include "spectral/reflector.cl"

#define ROUND (GROUP == 1 ? 1 : 4)

// Long columns are cut into parts, and then a step takes two launches.
enum { WHOLE, SUM_PARTS, UPDATE_PARTS };

// One step, for every matrix of a stack. Places count elements from the start of a matrix.
typedef struct {
    long matrix_size;
    long x_at, x_stride;      // the vector that the reflector is made of, which is not changed
    long at, down, across;    // the block that it is applied to: its corner and its two strides
    long rows, columns;
    long team, groups;        // work-items for a column, and groups for a part of a matrix
    long parts, phase;
    long index, steps, length;  // the reflector is kept as row `index` of `steps` by `length`
} Step;

// The sums over a part, with x scaled by the part's own unit; and the column's first element.
enum { LARGEST, SQUARES, PRODUCT, HEAD, PARTIAL_ELEMENTS };

// block = H^H block. Every team derives H for itself, in the same order and so with the same bits,
// which saves a launch for each step.
kernel void reflect(global T *a, long a_offset, KEPT, global T *partials, long partials_offset,
                    Step step) {
    local R all_slots[GROUP];
    const int item = get_local_id(0), team = step.team, teams = GROUP / team;
    // Neighbouring work-items take neighbouring elements.
    const int lane = step.down == 1 ? item % team : item / teams;
    const int place = step.down == 1 ? item / team : item % teams;
    local R *slots = all_slots + place * team;
    const uint group = get_group_id(0), groups = step.groups, parts = step.parts;
    const uint part = group / groups % parts;
    const long matrix = group / groups / parts, j = (long)(group % groups) * teams + place;
    const bool live = j < step.columns, is_first = lane == 0 && part == 0;
    global const T *x = a + a_offset + matrix * step.matrix_size + step.x_at;
    global T *column = a + a_offset + matrix * step.matrix_size + step.at + j * step.across;
    const long first = 1 + lane + part * team, stride = parts * team;
    // The rows, or else the parts, that this launch sums over.
    const long rows = step.phase == UPDATE_PARTS ? 0 : step.rows;
    const int summed_parts = step.phase == UPDATE_PARTS ? parts : 0;
    partials += partials_offset + (matrix * groups * teams + j) * parts * PARTIAL_ELEMENTS;

    const T x_head = x[0];
    const T head = summed_parts ? partials[HEAD] : live ? column[0] : from_real(0);
    R largest = 0;
    #pragma unroll 4
    for (long i = first; i < rows; i += stride)
        largest = fmax(largest, larger_part(x[i * step.x_stride]));
    for (int k = lane; k < summed_parts; k += team)
        largest = fmax(largest, real_part(partials[k * PARTIAL_ELEMENTS + LARGEST]));
    largest = team_max(largest, slots, lane, team);
    const R unit = unit_for(x_head, largest);

    R squares = 0;
    T product = 0;
    // A team without a column takes x for it, so that no load waits for a branch.
    global const T *source = live ? column : x;
    const long source_stride = live ? step.down : step.x_stride;
    #pragma unroll 4
    for (long i = first; i < rows; i += stride) {
        const T scaled = x[i * step.x_stride] * unit;
        squares += squared(scaled);
        product += times(conjugate(scaled), source[i * source_stride]);
    }
    for (int k = lane; k < summed_parts; k += team) {
        global const T *partial = partials + k * PARTIAL_ELEMENTS;
        const R ratio = unit / unit_for(x_head, real_part(partial[LARGEST]));
        squares += real_part(partial[SQUARES]) * ratio * ratio;
        product += partial[PRODUCT] * ratio;
    }
    squares = team_sum(squares, slots, lane, team);
    real_part(product) = team_sum(real_part(product), slots, lane, team);
#if T_IS_COMPLEX
    imag_part(product) = team_sum(imag_part(product), slots, lane, team);
#endif
    if (step.phase == SUM_PARTS) {
        global T *partial = partials + part * PARTIAL_ELEMENTS;
        if (lane == 0) {
            partial[LARGEST] = from_real(largest), partial[SQUARES] = from_real(squares);
            partial[PRODUCT] = product, partial[HEAD] = head;
        }
        return;
    }
    const Reflector h = reflector_for(x_head, largest, unit, squares);

    if (live && !h.is_identity) {
        const T multiple = multiple_of_v(h, head, product), factor = times(multiple, h.inverse);
        if (is_first) column[0] = head - multiple;
        // All loads of a round come first, since none could pass a store.
        for (long start = first; start < step.rows; start += ROUND * stride) {
            T updated[ROUND];
            #pragma unroll
            for (int k = 0; k < ROUND; k++) {
                const long i = start + k * stride < step.rows ? start + k * stride : start;
                updated[k] = column[i * step.down] - times(x[i * step.x_stride] * unit, factor);
            }
            #pragma unroll
            for (int k = 0; k < ROUND; k++)
                if (start + k * stride < step.rows)
                    column[(start + k * stride) * step.down] = updated[k];
        }
    }
    if (j == 0) {
        const long row = matrix * step.steps + step.index;
        const long start = (row + 1) * step.length - step.rows;
        for (long i = first; i < step.rows; i += stride)
            keep_element(start + i, times(x[i * step.x_stride] * unit, h.inverse));
        if (is_first) {
            keep_element(start, from_real(1));
            keep_factors(row, h);
        }
    }
}

// The product of n reflectors from `start` on is I - V T V^H, where (I + D S) T = D for the
// diagonal D of tau and the part S of V^H V above the diagonal. This makes those two sides of
// `gram` and `factor`. For T^H, it is the conjugate of tau and the part below the diagonal.
kernel void block_system(global T *gram, long gram_offset, global T *factor, long factor_offset,
                         global const T *tau, long tau_offset, long start, long steps, long count,
                         long n, long adjoint) {
    const long element = get_global_id(0), matrix = element / (n * n);
    if (matrix >= count) return;
    const int i = element / n % n, j = element % n;
    const T given = tau[tau_offset + matrix * steps + start + i];
    const T d = adjoint ? conjugate(given) : given;
    gram[gram_offset + element] = i == j ? from_real(1) : times(d, gram[gram_offset + element]);
    factor[factor_offset + element] = i == j ? d : from_real(0);
}
