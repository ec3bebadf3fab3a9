// STRIP steps of a QR in one launch, on columns that fit into a work-group's registers.
//
// Every group factors the strip for itself, in the same order and so with the same bits. The first
// keeps the reflectors, and each of the others takes one later column through them.
// A work-item holds OWN rows, GROUP apart. GROUP is at least STRIP.
#include "spectral/reflector.cl"

#define SUMS (STRIP + 1)
#include "spectral/sums.cl"

// The strip starts on the diagonal, at step `start` of `steps`.
typedef struct {
    long matrix_size, height, steps, start, width, groups;
} Strip;

// The leading bits of a size, rounded up, which order as sizes do.
#if SINGLE
#define key_of(size) as_uint(size)
#define size_of(key) as_float(key)
#else
#define key_of(size) ((uint)((as_ulong(size) + 0xFFFFFFFFUL) >> 32))
#define size_of(key) as_double((ulong)(key) << 32)
#endif

// Other groups may still be reading the strip, so its part of R goes to `triangles`, which has
// STRIP elements for each step.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void reflect_strip(global T *a, long a_offset, global T *triangles, long triangles_offset,
                          KEPT, Strip p) {
    local Sums sums;
    local T heads[2][SUMS];
    local uint largest[STRIP];
    const int id = get_local_id(0), rows = p.height - p.start, width = p.width;
    const uint matrix = (uint)get_group_id(0) / (uint)p.groups;
    const uint group = (uint)get_group_id(0) % (uint)p.groups;
    const long first_step = matrix * p.steps + p.start;
    a += a_offset + matrix * p.matrix_size + p.start * (p.height + 1);
    global T *later = a + (width + group - 1) * p.height;

    // The strip's columns move up by one at each step, so that x[i][0] is in the present one.
    T x[OWN][SUMS];
    #pragma unroll
    for (int i = 0; i < OWN; i++) {
        const int row = id + i * GROUP;
        #pragma unroll
        for (int c = 0; c < STRIP; c++)
            x[i][c] = row < rows && c < width ? a[c * p.height + row] : (T)0;
        x[i][STRIP] = row < rows && group ? later[row] : (T)0;
    }
    if (id < STRIP) largest[id] = 0;
    synchronize_local();

    int j = 0;
    ROLLED
    do {
        const long step = first_step + j;
        local T *head = heads[j % 2];
        if (id == j) {
            #pragma unroll
            for (int c = 0; c < SUMS; c++) head[c] = x[0][c];
        }
        if (!group && id < j) triangles[triangles_offset + step * STRIP + id] = x[0][0];
        R size = id > j ? fmax((R)0, larger_part(x[0][0])) : 0;
        #pragma unroll
        for (int i = 1; i < OWN; i++) size = fmax(size, larger_part(x[i][0]));
        atomic_max(largest + j, key_of(size));
        synchronize_local();

        const R tail_largest = size_of(largest[j]), unit = unit_for(head[0], tail_largest);
        T products[SUMS] = {0};
        #pragma unroll
        for (int i = 0; i < OWN; i++) {
            if (i * GROUP >= rows || (i == 0 && id <= j)) continue;
            x[i][0] *= unit;
            #pragma unroll
            for (int c = 0; c < SUMS; c++)
                products[c] = multiply_add(conjugate(x[i][0]), x[i][c], products[c]);
        }
        #pragma unroll
        for (int c = 0; c < SUMS; c++) sums.terms[c][id] = products[c];
        add_up(&sums, SUMS);

        const Reflector h = reflector_for(head[0], tail_largest, unit, real_part(sums.totals[0]));
        T multiples[SUMS];
        #pragma unroll
        for (int c = 1; c < SUMS; c++)
            multiples[c] = h.is_identity ? (T)0 : multiple_of_v(h, head[c], sums.totals[c]);
        #pragma unroll
        for (int i = 0; i < OWN; i++) {
            if (i * GROUP >= rows) continue;
            const int row = id + i * GROUP;
            // Rows that are finished, or that do not exist, must not meet an infinite multiple.
            const bool is_open = row >= j && row < rows;
            const T v = row == j ? from_real(1) : times(x[i][0], h.inverse);
            if (!group && is_open) keep_element(step * p.height + p.start + row, v);
            #pragma unroll
            for (int c = 1; c < SUMS; c++)
                x[i][c < STRIP ? c - 1 : c] =
                    is_open ? multiply_add(-v, multiples[c], x[i][c]) : x[i][c];
        }
        if (!group && id == j) keep_factors(step, h);
    } while (++j < width);

    #pragma unroll
    for (int i = 0; i < OWN; i++)
        if (group && id + i * GROUP < rows) later[id + i * GROUP] = x[i][STRIP];
}

// Puts what all the strips have left in `triangles` in its place above the diagonal.
kernel void place_triangles(global T *a, long a_offset, global const T *triangles,
                            long triangles_offset, long count, Strip p) {
    const long element = get_global_id(0), matrix = element / STRIP / p.steps;
    const long step = element / STRIP % p.steps, row = step - step % STRIP + element % STRIP;
    if (matrix < count && row < step)
        a[a_offset + matrix * p.matrix_size + step * p.height + row] =
            triangles[triangles_offset + element];
}
