// The steps of Householder reductions of large matrices: QR, tridiagonal and bidiagonal.
#include "spectral/reflector.cl"

// One step, for every matrix of a stack. Places count elements from the start of a matrix.
typedef struct {
    long matrix_size;
    long x_at, x_stride;      // the vector that the reflector is made of, which is not changed
    long at, down, across;    // the block that it is applied to: its corner and its two strides
    long rows, columns;
    long team, groups;        // work-items for a column, and groups for a matrix
    long index, steps, length;  // the reflector is kept as row `index` of `steps` by `length`
    long conjugated;          // use the conjugate of x, and keep nothing
} Step;

static inline T element_of(global const T *x, long i, Step step) {
    const T value = x[i * step.x_stride];
    return step.conjugated ? conjugate(value) : value;
}

// block = H^H block. Every team derives H for itself, in the same order and so with the same bits,
// which saves a launch for each step.
kernel void reflect(global T *a, long a_offset, global T *vectors, long vectors_offset,
                    global T *tau, long tau_offset, global R *beta, long beta_offset, Step step) {
    local R all_slots[GROUP];
    const int item = get_local_id(0), team = step.team, teams = GROUP / team;
    // Neighbouring work-items take neighbouring elements.
    const int lane = step.down == 1 ? item % team : item / teams;
    const int place = step.down == 1 ? item / team : item % teams;
    local R *slots = all_slots + place * team;
    const long matrix = get_group_id(0) / step.groups;
    const long j = get_group_id(0) % step.groups * teams + place;
    const bool live = j < step.columns;
    global const T *x = a + a_offset + matrix * step.matrix_size + step.x_at;
    global T *column = a + a_offset + matrix * step.matrix_size + step.at + j * step.across;

    const T x_head = element_of(x, 0, step), head = live ? column[0] : from_real(0);
    R largest = 0;
    for (long i = 1 + lane; i < step.rows; i += team)
        largest = fmax(largest, larger_part(x[i * step.x_stride]));
    largest = team_max(largest, slots, lane, team);
    const R unit = unit_for(x_head, largest);

    R squares = 0;
    T product = 0;
    for (long i = 1 + lane; i < step.rows; i += team) {
        const T scaled = element_of(x, i, step) * unit;
        squares += squared(scaled);
        if (live) product += times(conjugate(scaled), column[i * step.down]);
    }
    squares = team_sum(squares, slots, lane, team);
    real_part(product) = team_sum(real_part(product), slots, lane, team);
#if T_IS_COMPLEX
    imag_part(product) = team_sum(imag_part(product), slots, lane, team);
#endif
    const Reflector h = reflector_for(x_head, largest, unit, squares);

    if (live && !h.is_identity) {
        const T multiple = multiple_of_v(h, head, product), factor = times(multiple, h.inverse);
        if (lane == 0) column[0] = head - multiple;
        for (long i = 1 + lane; i < step.rows; i += team)
            column[i * step.down] -= times(element_of(x, i, step) * unit, factor);
    }
    if (j == 0 && !step.conjugated) {
        const long row = matrix * step.steps + step.index;
        global T *v = vectors + vectors_offset + (row + 1) * step.length - step.rows;
        for (long i = 1 + lane; i < step.rows; i += team)
            v[i] = times(x[i * step.x_stride] * unit, h.inverse);
        if (lane == 0) {
            v[0] = from_real(1);
            tau[tau_offset + row] = h.tau;
            beta[beta_offset + row] = h.beta;
        }
    }
}

// The upper triangular T for which the product of n reflectors is I - V T V^H, from V^H V.
// A work-item makes one row. T is in Fortran order, so that neighbours write side by side.
kernel void block_factor(global const T *gram, long gram_offset, global const T *tau,
                         long tau_offset, long tau_stride, global T *factor, long factor_offset,
                         long count, long n) {
    const long matrix = get_global_id(0) / n;
    const int i = get_global_id(0) % n;
    if (matrix >= count) return;
    gram += gram_offset + matrix * n * n;
    tau += tau_offset + matrix * tau_stride;
    global T *row = factor + factor_offset + matrix * n * n + i;
    for (int j = 0; j < n; j++) {
        T sum = from_real(-(R)(j == i));
        for (int k = 0; k < j; k++) sum += times(row[k * n], gram[k * n + j]);
        row[j * n] = -times(tau[j], sum);
    }
}
