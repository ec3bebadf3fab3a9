// Eigenproblems of stacks of real symmetric tridiagonal matrices, finite and with elements below 1.
// Roots are found by bisecting the bits of a number, which takes at most 64 steps on any data.
#include "spectral/common.cl"

#if SINGLE
typedef int Bits;
#define bits_of(x) as_int(x)
#define number_of(bits) as_float(bits)
#else
typedef long Bits;
#define bits_of(x) as_long(x)
#define number_of(bits) as_double(bits)
#endif

// Above every eigenvalue, by Gershgorin's theorem.
#define BEYOND ((R)4)

// Values alone. The signs of the pivots of T - x count the eigenvalues up to x (Sturm).
// A work-item finds one of the `wanted` largest. e[i] joins rows i and i + 1.
kernel void bisect(global const R *d, long d_offset, global const R *e, long e_offset,
                   global R *values, long values_offset, long count, long n, long wanted) {
    const long item = get_global_id(0), matrix = item / wanted;
    if (matrix >= count) return;
    d += d_offset + matrix * n;
    e += e_offset + matrix * (n - 1);
    // A negative key stands for the negative of the number with the opposite bits.
    Bits low = -bits_of(BEYOND), high = bits_of(BEYOND);
    R value = BEYOND;
    while (low + 1 < high) {
        const Bits middle = (low & high) + ((low ^ high) >> 1);
        const R x = middle < 0 ? -number_of(-middle) : number_of(middle);
        R pivot = 1;
        int up_to_x = 0;
        for (long i = 0; i < n; i++) {
            const R coupling = i ? e[i - 1] : 0;
            pivot = (d[i] - x) - coupling * coupling / pivot;
            if (fabs(pivot) < SMALLEST) pivot = -SMALLEST;
            up_to_x += pivot < 0;
        }
        if (up_to_x > n - wanted + item % wanted) high = middle, value = x;
        else low = middle;
    }
    values[values_offset + item] = fabs(value) <= 2 * SMALLEST ? 0 : value;
}

// With vectors: divide and conquer (Cuppen; Gu and Eisenstat). A matrix is padded to `padded` rows
// and torn into leaves. Two solved halves then differ from their whole by a matrix of rank one, so
// in their eigenvectors' basis the whole is diag(poles) + rho z z^T.

// The leaves, as dense matrices. The padding's eigenvalues are BEYOND, and so come last.
kernel void tear(global const R *d, long d_offset, global const R *e, long e_offset,
                 global R *leaves, long leaves_offset, long count, long n, long padded, long leaf) {
    const long item = get_global_id(0), matrix = item / padded, i = item % padded;
    if (matrix >= count) return;
    e += e_offset + matrix * (n - 1);
    const R above = i > 0 && i < n ? e[i - 1] : 0, below = i < n - 1 ? e[i] : 0;
    const int row = i % leaf;
    R diagonal = i < n ? d[d_offset + matrix * n + i] : BEYOND;
    if (row == 0) diagonal -= fabs(above);
    if (row == leaf - 1) diagonal -= fabs(below);
    for (int j = 0; j < leaf; j++)
        leaves[leaves_offset + item * leaf + j] =
            j == row ? diagonal : j == row - 1 ? above : j == row + 1 ? below : 0;
}

// The scratch of one merge: REAL_FIELDS and INTEGER_FIELDS arrays of `size` elements.
// Eigenvalues stand in slots: first the `kept` roots of the secular equation, then the deflated.
typedef struct {
    global R *sorted_pole, *sorted_z;
    global int *sorted_row;
    global R *pole, *z, *rho;
    global int *row, *kept;
    // An eigenvalue is origin + shift, where the origin is the nearest pole, so that its distance
    // from each pole is known to full relative accuracy.
    global R *origin, *shift, *value;
    global int *slot_of_rank;
    global R *cosine, *sine;
    global int *first_row, *second_row, *rotations;
} Merge;

#define SCRATCH                                                                      \
    global R *reals, long reals_offset, global int *integers, long integers_offset, \
        long merges, long size
#define merge_at(index)                                                  \
    fields_of(reals + reals_offset + (index) * REAL_FIELDS * size,       \
              integers + integers_offset + (index) * INTEGER_FIELDS * size, size)

static inline Merge fields_of(global R *reals, global int *integers, long size) {
    Merge m;
    m.sorted_pole = reals, m.sorted_z = reals + size;
    m.pole = reals + 2 * size, m.z = reals + 3 * size, m.rho = reals + 4 * size;
    m.origin = reals + 5 * size, m.shift = reals + 6 * size, m.value = reals + 7 * size;
    m.cosine = reals + 8 * size, m.sine = reals + 9 * size;
    m.sorted_row = integers, m.row = integers + size, m.slot_of_rank = integers + 2 * size;
    m.first_row = integers + 3 * size, m.second_row = integers + 4 * size;
    m.kept = integers + 5 * size, m.rotations = m.kept + 1;
    return m;
}

static inline R distance_to_root(Merge m, int pole, int root) {
    return (m.pole[pole] - m.origin[root]) - m.shift[root];
}

// Sorts the two halves' eigenvalues together. z is the rows of their vectors that meet at the tear.
kernel void sort_poles(SCRATCH, global const R *values, long values_offset,
                       global const R *vectors, long vectors_offset, global const R *e,
                       long e_offset, long n, long padded) {
    const long index = get_global_id(0) / size, middle = size / 2;
    const int j = get_global_id(0) % size;
    if (index >= merges) return;
    const Merge m = merge_at(index);
    values += values_offset + index * size;
    vectors += vectors_offset + index * size * middle;
    const long matrix = index * size / padded, tear_at = index * size % padded + middle - 1;
    const R coupling = tear_at < n - 1 ? e[e_offset + matrix * (n - 1) + tear_at] : 0;
    const int rank = rank_among(values, 1, size, j);
    const R sign = j >= middle && coupling < 0 ? -1 : 1;
    m.sorted_pole[rank] = values[j];
    m.sorted_z[rank] = sign * vectors[(middle - 1) * middle + j] / sqrt((R)2);
    m.sorted_row[rank] = j;
    if (j == 0) *m.rho = 2 * fabs(coupling);
}

static inline void settle(Merge m, int slot, R value, int row) {
    m.origin[slot] = value, m.shift[slot] = 0, m.row[slot] = row;
}

// A pole whose z is negligible is an eigenvalue already. So is one of two close poles, after a
// rotation that moves its z to the other. The poles that remain are well apart.
kernel void deflate(SCRATCH) {
    if (get_global_id(0) >= merges) return;
    const Merge m = merge_at(get_global_id(0));
    const R tolerance = 2 * EPSILON, rho = *m.rho;
    int kept = 0, free_slot = size, rotations = 0, last_row = 0;
    R last_pole = 0, last_z = 0;
    for (int j = 0; j < size; j++) {
        R pole = m.sorted_pole[j], z = m.sorted_z[j];
        const int row = m.sorted_row[j];
        if (rho * fabs(z) <= tolerance) {
            settle(m, --free_slot, pole, row);
            continue;
        }
        const R gap = pole - last_pole, squares = z * z + last_z * last_z;
        if (kept && fabs(gap * z * last_z) <= tolerance * squares) {
            const R length = sqrt(squares), sine = last_z / length;
            m.cosine[rotations] = z / length, m.sine[rotations] = sine;
            m.first_row[rotations] = last_row, m.second_row[rotations++] = row;
            settle(m, --free_slot, last_pole + sine * sine * gap, last_row);
            pole -= sine * sine * gap, z = length, kept--;
        }
        m.pole[kept] = last_pole = pole;
        m.z[kept] = last_z = z;
        m.row[kept++] = last_row = row;
    }
    *m.kept = kept, *m.rotations = rotations;
}

// 1 / rho + sum(z^2 / (pole - x)) at x = origin + shift. It rises from each pole to the next.
static inline R secular(Merge m, int poles, R origin, R shift, local R *slots, int lane, int team) {
    R sum = 0;
    for (int j = lane; j < poles; j += team)
        sum += m.z[j] * m.z[j] / ((m.pole[j] - origin) - shift);
    return 1 / *m.rho + team_sum(sum, slots, lane, team);
}

// A team finds the root that follows one pole.
kernel void find_roots(SCRATCH, long team) {
    local R all_slots[GROUP];
    const long item = get_global_id(0) / team, index = min(item / size, merges - 1);
    const int lane = get_local_id(0) % team, i = item % size;
    local R *slots = all_slots + get_local_id(0) - lane;
    const Merge m = merge_at(index);
    const bool live = item < merges * size && i < *m.kept, is_last = i == *m.kept - 1;
    const int poles = live ? *m.kept : 0;

    R origin = live ? m.pole[i] : 0;
    const R reach = live && !is_last ? (m.pole[i + 1] - origin) / 2 : 2 * *m.rho;
    const R halfway = secular(m, poles, origin, reach, slots, lane, team);
    const bool from_next = live && !is_last && halfway < 0;
    if (from_next) origin = m.pole[i + 1];
    const R direction = from_next ? -1 : 1;
    Bits low = bits_of((R)SMALLEST), high = bits_of(reach);
    for (int step = 1; step < 8 * sizeof(R); step++) {
        const Bits middle = low + (high - low) / 2;
        const R shift = direction * number_of(middle);
        if (direction * secular(m, poles, origin, shift, slots, lane, team) < 0) low = middle;
        else high = middle;
    }
    if (live && lane == 0) m.origin[i] = origin, m.shift[i] = direction * number_of(high);
}

// Replaces z by the one for which the computed roots are exact (Loewner's formula, up to a common
// factor). The vectors are then orthogonal however close the roots are.
kernel void refit(SCRATCH) {
    const int j = get_global_id(0) % size;
    if (get_global_id(0) >= merges * size) return;
    const Merge m = merge_at(get_global_id(0) / size);
    m.value[j] = m.origin[j] + m.shift[j];
    const int kept = *m.kept;
    if (j >= kept) return;
    R product = 1;
    for (int i = 0; i < kept; i++)
        product *= distance_to_root(m, j, i) / (i == j ? -1 : m.pole[j] - m.pole[i]);
    m.z[j] = copysign(sqrt(fabs(product)), m.z[j]);
}

kernel void sort_values(SCRATCH, global R *values, long values_offset) {
    const long index = get_global_id(0) / size;
    const int slot = get_global_id(0) % size;
    if (index >= merges) return;
    const Merge m = merge_at(index);
    const int rank = rank_among(m.value, 1, size, slot);
    values[values_offset + index * size + rank] = m.value[slot];
    m.slot_of_rank[rank] = slot;
}

// A work-item makes one eigenvector of the whole, in the basis of the halves' eigenvectors.
kernel void form_vectors(SCRATCH, global R *mixing, long mixing_offset) {
    const long index = get_global_id(0) / size;
    const int rank = get_global_id(0) % size;
    if (index >= merges) return;
    const Merge m = merge_at(index);
    global R *column = mixing + mixing_offset + index * size * size + rank;
    const int slot = m.slot_of_rank[rank], kept = *m.kept, poles = slot < kept ? kept : 0;
    const R origin = m.origin[slot], shift = m.shift[slot];

    R squares = 0;
    for (int j = 0; j < poles; j++) squares += squared(m.z[j] / ((m.pole[j] - origin) - shift));
    const R norm = sqrt(squares);
    for (int j = 0; j < size; j++)
        column[m.row[j] * size] =
            j < poles ? m.z[j] / (((m.pole[j] - origin) - shift) * norm) : j == slot;
    for (int k = *m.rotations - 1; k >= 0; k--) {
        global R *first = column + m.first_row[k] * size, *second = column + m.second_row[k] * size;
        const R x = *first, y = *second;
        *first = m.cosine[k] * x + m.sine[k] * y;
        *second = m.cosine[k] * y - m.sine[k] * x;
    }
}
