// Stacks of small matrices. A team of neighbouring work-items takes one matrix through all the
// steps in local memory, of which it has `slot` elements.

#include "linalg/factoring.cl"

typedef struct {
    int size, lane, index;
    // Teams beyond the stack's end repeat its last matrix, to reach the barriers, and keep quiet.
    long matrix;
    bool writes;
} Team;

static inline Team my_team(int size, long count) {
    Team team = {size, (int)get_local_id(0) % size, (int)get_local_id(0) / size};
    const long matrix = get_group_id(0) * ((int)get_local_size(0) / size) + team.index;
    team.writes = matrix < count;
    team.matrix = team.writes ? matrix : count - 1;
    return team;
}

static inline void load(local T *to, int pitch, global const T *from, Strides strides, int rows,
                        int columns, Team team) {
    from += team.matrix * strides.matrix;
    for (int j = team.lane; j < columns; j += team.size)
        for (int i = 0; i < rows; i++)
            to[i * pitch + j] = from[i * strides.row + j * strides.column];
}

// The largest is the pivot, as in LAPACK. A NaN wins, so that it reaches the result.
static inline REAL pivot_size(T value) {
    const REAL size = taxicab_size(value);
    return size == size ? size : INFINITY;
}

// Gaussian elimination on [a b], which leaves the solution of a x = b in the packed x. Without
// right-hand sides, x gets the pivots instead, negated where rows were exchanged.
kernel void solve_small(global T *x, long x_offset, global int *singular, long singular_offset,
                        global const T *a, long a_offset, const Strides in_a, global const T *b,
                        long b_offset, const Strides in_b, long count, long order, long sides,
                        long team_size, long slot) {
    local T pool[POOL];
    const Team team = my_team(team_size, count);
    const int n = order, width = n + sides;
    local T *m = pool + team.index * (int)slot, *multipliers = m + n * width;
    load(m, width, a + a_offset, in_a, n, n, team);
    load(m + n, width, b + b_offset, in_b, n, sides, team);
    x += x_offset + team.matrix * n * (sides ? sides : 1);

    for (int k = 0; k < n; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int p = k;
        REAL largest = -1;
        for (int i = k; i < n; i++) {
            const REAL size = pivot_size(m[i * width + k]);
            if (size > largest) largest = size, p = i;
        }
        const T pivot = m[p * width + k];
        for (int i = k + 1 + team.lane; i < n; i += team.size)
            multipliers[i] = largest == 0 ? pivot : over(m[(i == p ? k : i) * width + k], pivot);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team.lane == 0) {
            m[k * width + k] = pivot;
            if (largest == 0) singular[singular_offset] = 1;
            if (!sides && team.writes) x[k] = p == k ? pivot : -pivot;
        }
        for (int j = k + 1 + team.lane; j < width; j += team.size) {
            const T top = m[p * width + j];
            m[p * width + j] = m[k * width + j];
            m[k * width + j] = top;
            // No fma: a rounded product lets a row cancel its multiple exactly.
            for (int i = k + 1; i < n; i++) m[i * width + j] -= times(multipliers[i], top);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = n + team.lane; j < width; j += team.size) {
        for (int i = n - 1; i >= 0; i--) {
            T rest = m[i * width + j];
            for (int k = i + 1; k < n; k++)
                rest = multiply_add(-m[i * width + k], m[k * width + j], rest);
            m[i * width + j] = rest = over(rest, m[i * width + i]);
            if (team.writes) x[i * sides + j - n] = rest;
        }
    }
}

// Reads the lower triangle of a, and writes all of the packed factor.
kernel void cholesky_small(global T *factor, long factor_offset, global int *indefinite,
                           long indefinite_offset, global const T *a, long a_offset,
                           const Strides in_a, long count, long order, long team_size, long slot) {
    local T pool[POOL];
    const Team team = my_team(team_size, count);
    // The factor's diagonal goes into an extra column, since every lane reads that of a.
    const int n = order, pitch = n + 1;
    local T *m = pool + team.index * (int)slot;
    load(m, pitch, a + a_offset, in_a, n, n, team);

    for (int j = 0; j < n; j++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = j + team.lane; i < n; i += team.size) {
            T square = m[j * pitch + j], entry = m[i * pitch + j];
            for (int k = 0; k < j; k++) {
                const T minus_left = -conjugate(m[j * pitch + k]);
                square += times(m[j * pitch + k], minus_left);
                entry += times(m[i * pitch + k], minus_left);
            }
            const REAL root = sqrt(real_part(square));
            if (i == j && real_part(square) <= 0 && team.writes) indefinite[indefinite_offset] = 1;
            m[i * pitch + (i == j ? n : j)] = i == j ? from_real(root) : entry / root;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    factor += factor_offset + team.matrix * n * n;
    for (int j = team.lane; j < n && team.writes; j += team.size)
        for (int i = 0; i < n; i++)
            factor[i * n + j] = i < j ? (T)0 : m[i * pitch + (i == j ? n : j)];
}
