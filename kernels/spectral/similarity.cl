// The reduction of Hermitian matrices to tridiagonal form, in one pass over the matrix for each
// column. The elements are finite and near 1 at most.
//
// A step is A = H^H A H = A - v w^H - w v^H, where w = tau A v - |tau|^2 (v^H A v) v / 2. A launch
// makes the previous step's update, and on the way multiplies the new matrix by its own v.
// A work-group takes COLUMNS columns, and derives the reflector for itself.
#include "spectral/reflector.cl"

#define SUMS (COLUMNS + 1)
#include "spectral/sums.cl"

// A column with no larger a sum of squares is far below the rounding errors. Above it, whatever
// underflows in that sum is too, so nothing needs scaling.
#define NEGLIGIBLE (SMALLEST / EPSILON)

// Column `index` is reduced.
typedef struct {
    long order, index, groups;
} Step;

// The previous step's v and A v, from the row of the present column on.
typedef struct {
    global const T *v, *product;
    T tau;
    R correction;
    bool exists;
} Update;

typedef struct {
    T v, w;
} Pair;

static inline Pair pair_at(Update u, int i) {
    Pair pair = {0, 0};
    if (u.exists) pair.v = u.v[i], pair.w = times(u.tau, u.product[i]) - u.correction * pair.v;
    return pair;
}

static inline T updated(T element, Pair row, Pair column) {
    element = multiply_add(-row.v, conjugate(column.w), element);
    return multiply_add(-row.w, conjugate(column.v), element);
}

// `products` has two vectors for each matrix, which steps take in turn. The last launch has only
// the last element of the `diagonal` to find.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void reflect_both_sides(global T *a, long a_offset, global R *diagonal, long diagonal_offset,
                               global T *products, long products_offset, KEPT, Step p) {
    local Sums sums;
    local T heads[SUMS];
    const int id = get_local_id(0), rows = p.order - p.index;
    const uint matrix = (uint)get_group_id(0) / (uint)p.groups;
    const int left = 1 + (uint)get_group_id(0) % (uint)p.groups * COLUMNS;
    const long length = p.order - 1, step = matrix * length + p.index;
    a += a_offset + (matrix * p.order + p.index) * p.order + p.index;
    products += products_offset + 2 * matrix * p.order + p.index;

    Update u = {vectors, products + p.index % 2 * p.order, 0, 0, p.index > 0};
    T quadratic = 0;
    if (u.exists) {
        u.v += vectors_offset + (step - 1) * length + p.index - 1;
        u.tau = tau[tau_offset + step - 1];
        #pragma unroll 4
        for (int i = id; i < rows; i += GROUP)
            quadratic = multiply_add(conjugate(u.v[i]), u.product[i], quadratic);
    }
    sums.terms[0][id] = quadratic;
    add_up(&sums, 1);
    u.correction = squared(u.tau) * real_part(sums.totals[0]) / 2;

    // Place 0 is for the present column, x, which every group reads and none writes.
    int columns[SUMS];
    Pair pairs[SUMS];
    T totals[SUMS] = {0};
    #pragma unroll
    for (int c = 0; c < SUMS; c++) {
        columns[c] = c && left + c - 1 < rows ? left + c - 1 : 0;
        pairs[c] = pair_at(u, columns[c]);
    }
    for (int i = 1 + id; i < rows; i += GROUP) {
        // All loads come first, since none could pass a store.
        const Pair own = pair_at(u, i);
        T x[SUMS];
        #pragma unroll
        for (int c = 0; c < SUMS; c++) x[c] = a[columns[c] * p.order + i];
        #pragma unroll
        for (int c = 0; c < SUMS; c++) {
            x[c] = updated(x[c], own, pairs[c]);
            if (columns[c]) a[columns[c] * p.order + i] = x[c];
            if (i == 1) heads[c] = x[c];
            else totals[c] = multiply_add(conjugate(x[c]), x[0], totals[c]);
        }
    }
    #pragma unroll
    for (int c = 0; c < SUMS; c++) sums.terms[c][id] = totals[c];
    const bool is_first = left == 1 && id == 0;
    if (is_first)
        diagonal[diagonal_offset + matrix * p.order + p.index] =
            real_part(updated(*a, pairs[0], pairs[0]));
    add_up(&sums, SUMS);

    for (int c = 1 + id; c < SUMS && left + c - 1 < rows; c += GROUP) {
        const int j = left + c - 1;
        const R squares = real_part(sums.totals[0]);
        const bool counts = squared(heads[0]) + squares > NEGLIGIBLE;
        const T head = counts ? heads[0] : from_real(real_part(heads[0]));
        const Reflector h = reflector_for(head, 0, 1, counts ? squares : 0);
        products[(p.index + 1) % 2 * p.order + j] =
            multiply_add(h.inverse, sums.totals[c], conjugate(heads[c]));
        const T x = updated(a[j], pair_at(u, j), pairs[0]);
        keep_element(step * length + p.index + j - 1, j == 1 ? from_real(1) : times(x, h.inverse));
        if (j == 1) keep_factors(step, h);
    }
}
