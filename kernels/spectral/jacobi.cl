// Jacobi's method on each matrix of a stack by one team. In a round every lane rotates its own pair
// of columns; a sweep is the rounds in which each pair meets once. The input has any strides;
// scratch and results are in C order. A matrix that is not finite gives NaN.
#include "spectral/common.cl"

// Convergence is quadratic and takes about ten sweeps. The limit ends a dither in the last bit.
#define MAX_SWEEPS 60
// A column whose squares sum to less than this is zero: its products with others would underflow.
#define NEGLIGIBLE (SMALLEST / (EPSILON * EPSILON))

// A Hermitian matrix is given by its lower triangle.
static inline T element_of(global const T *source, Strides strides, bool hermitian, int i, int j) {
    if (hermitian && j > i) return conjugate(source[j * strides.row + i * strides.column]);
    const T value = source[i * strides.row + j * strides.column];
    return hermitian && j == i ? from_real(real_part(value)) : value;
}

// Copies the team's matrix to `a`, times the factor that it returns, which brings its elements near
// 1. If the matrix is not finite, the factor is NaN and the copy is zero.
static inline R load_scaled(global T *a, global const T *source, Strides strides, bool hermitian,
                            int m, int n, Team team) {
    source += team.matrix * strides.matrix;
    R largest = 0;
    bool finite = true;
    for (int i = 0; i < m; i++)
        for (int j = 0; j < (hermitian ? i + 1 : n); j++) {
            const T value = element_of(source, strides, hermitian, i, j);
            largest = fmax(largest, larger_part(value));
            finite &= isfinite(real_part(value)) && isfinite(imag_part(value));
        }
    const R unit = unit_of(largest);
    for (int i = 0; i < m; i++)
        for (int j = team.lane; j < n; j += team.size)
            a[i * n + j] = finite ? element_of(source, strides, hermitian, i, j) * unit : (T)0;
    return finite ? unit : NAN;
}

static inline T unless_nan(R unit, T value) {
    return isnan(unit) ? from_real(unit) : value;
}

// [[c, s], [-conj(s), c]], which diagonalises [[a, g], [conj(g), b]] to (a - shift, b + shift).
typedef struct {
    R c, shift;
    T s;
} Rotation;

static inline Rotation rotation_for(R a, R b, T g) {
    const R size = magnitude(g), gap = (b - a) / 2;
    const R tangent = size / (gap + copysign(hypot(gap, size), gap));
    Rotation rotation;
    rotation.c = 1 / sqrt(1 + tangent * tangent);
    rotation.s = g / size * (tangent * rotation.c);
    rotation.shift = tangent * size;
    return rotation;
}

static inline void turn(global T *p, global T *q, int length, int stride, R c, T s) {
    for (int i = 0; i < length * stride; i += stride) {
        const T x = p[i], y = q[i];
        p[i] = c * x - times(conjugate(s), y);
        q[i] = times(s, x) + c * y;
    }
}

// A round-robin among an even number of columns: the last stays put while the others circle.
// Where n is odd, the pair whose y is n sits out.
// `taken` counts the pairs of this sweep that the team has had.
static inline int2 pair_of(int taken, int n, Team team) {
    const int pairs = (n + 1) / 2, round = taken / pairs, pair = taken % pairs + team.lane;
    const int last = 2 * pairs - 1;
    const int p = (round + pair) % last, q = pair ? (round - pair + last) % last : last;
    return (int2)(min(p, q), max(p, q));
}

static inline int pairs_in_sweep(int n) {
    const int pairs = (n + 1) / 2;
    return (2 * pairs - 1) * pairs;
}

static inline bool any_in_group(bool mine, local int *flag) {
    if (get_local_id(0) == 0) *flag = 0;
    synchronize();
    if (mine) *flag = 1;
    synchronize();
    const bool result = *flag;
    synchronize();
    return result;
}

static inline void set_identity(global T *v, int n, Team team) {
    for (int i = team.lane; i < n * n; i += team.size) v[i] = from_real((R)(i % (n + 1) == 0));
}

// The team is one work-item, or one for each pair. `a` and `v` are scratch.
kernel void jacobi_eigh(global const T *source, long source_offset, Strides strides, global T *a,
                        long a_offset, global T *v, long v_offset, global R *values,
                        long values_offset, global T *vectors, long vectors_offset,
                        long with_vectors, long count, long n, long team_size) {
    local int flag;
    const Team team = own_team(team_size, count);
    a += a_offset + team.matrix * n * n;
    v += v_offset + team.matrix * n * n;
    values += values_offset + team.matrix * n;
    vectors += vectors_offset + team.matrix * n * n;
    source += source_offset;
    const R unit = team.live ? load_scaled(a, source, strides, true, n, n, team) : 1;
    if (team.live && with_vectors) set_identity(v, n, team);
    synchronize();

    int sweep = 0;
    bool rotated;
    do {
        int taken = 0;
        rotated = false;
        do {
            const int2 pair = pair_of(taken, n, team);
            const int p = pair.x, q = pair.y;
            bool rotates = team.live && q < n;
            R app, aqq;
            Rotation r;
            if (rotates) {
                app = real_part(a[p * n + p]), aqq = real_part(a[q * n + q]);
                const R bound = EPSILON * fmax(sqrt(fabs(app * aqq)) / 2, (R)EPSILON);
                rotates = larger_part(a[p * n + q]) > bound;
            }
            if (rotates) {
                r = rotation_for(app, aqq, a[p * n + q]);
                turn(a + p, a + q, n, n, r.c, r.s);
                if (with_vectors) turn(v + p, v + q, n, n, r.c, r.s);
            }
            synchronize();
            if (rotates) {
                turn(a + p * n, a + q * n, n, 1, r.c, conjugate(r.s));
                a[p * n + p] = from_real(app - r.shift);
                a[q * n + q] = from_real(aqq + r.shift);
                a[p * n + q] = a[q * n + p] = from_real(0);
            }
            synchronize();
            rotated |= rotates;
        } while ((taken += team.size) < pairs_in_sweep(n));
    } while (any_in_group(rotated, &flag) && ++sweep < MAX_SWEEPS);

    for (int j = team.lane; j < n && team.live; j += team.size) {
        const int rank = rank_among((global const R *)a, (n + 1) * (1 + T_IS_COMPLEX), n, j);
        values[rank] = real_part(a[j * n + j]) / unit;
        for (int i = 0; i < n && with_vectors; i++)
            vectors[i * n + rank] = unless_nan(unit, v[i * n + j]);
    }
}

// Makes two columns of `a` orthogonal, unless they are already. `v` may be null.
static inline bool orthogonalise(global T *a, global T *v, int2 pair, int m, int n) {
    R first = 0, second = 0;
    T product = 0;
    for (int i = 0; i < m * n; i += n) {
        const T x = a[i + pair.x], y = a[i + pair.y];
        first += squared(x);
        second += squared(y);
        product += times(conjugate(x), y);
    }
    const R bound = EPSILON * sqrt(m * first) * sqrt(second);
    if (fmin(first, second) < NEGLIGIBLE || larger_part(product) <= bound) return false;
    const Rotation r = rotation_for(first, second, product);
    turn(a + pair.x, a + pair.y, m, n, r.c, r.s);
    if (v) turn(v + pair.x, v + pair.y, n, n, r.c, r.s);
    return true;
}

// Makes column j of `u` a unit vector that is orthogonal to the columns before it.
static inline void extend_basis(global T *u, int j, int m, int stride) {
    // Start from the axis that those columns cover least: at least 1/m of its square is left.
    int axis = 0;
    R least = 2;
    for (int i = 0; i < m; i++) {
        R covered = 0;
        for (int k = 0; k < j; k++) covered += squared(u[i * stride + k]);
        if (covered < least) least = covered, axis = i;
    }
    for (int i = 0; i < m; i++) u[i * stride + j] = from_real((R)(i == axis));
    // Gram-Schmidt is accurate when done twice.
    for (int pass = 0; pass < 2 * j; pass++) {
        const int k = pass % j;
        T product = 0;
        for (int i = 0; i < m * stride; i += stride)
            product += times(conjugate(u[i + k]), u[i + j]);
        for (int i = 0; i < m * stride; i += stride) u[i + j] -= times(u[i + k], product);
    }
    R squares = 0;
    for (int i = 0; i < m; i++) squares += squared(u[i * stride + j]);
    for (int i = 0; i < m; i++) u[i * stride + j] /= sqrt(squares);
}

// One-sided: rotates the n <= m columns of `a` until they are orthogonal. Without `u_columns` it
// gives values only. `right` gets V^H. `a`, `v` and `norms` are scratch.
kernel void jacobi_svd(global const T *source, long source_offset, Strides strides, global T *a,
                       long a_offset, global T *v, long v_offset, global R *norms,
                       long norms_offset, global T *left, long left_offset, global R *values,
                       long values_offset, global T *right, long right_offset, long u_columns,
                       long count, long m, long n, long team_size) {
    local int flag;
    const Team team = own_team(team_size, count);
    a += a_offset + team.matrix * m * n;
    v += v_offset + team.matrix * n * n;
    norms += norms_offset + team.matrix * n;
    left += left_offset + team.matrix * m * u_columns;
    values += values_offset + team.matrix * n;
    right += right_offset + team.matrix * n * n;
    source += source_offset;
    const R unit = team.live ? load_scaled(a, source, strides, false, m, n, team) : 1;
    if (team.live && u_columns) set_identity(v, n, team);
    synchronize();

    int sweep = 0;
    bool rotated;
    do {
        int taken = 0;
        rotated = false;
        do {
            const int2 pair = pair_of(taken, n, team);
            if (team.live && pair.y < n) rotated |= orthogonalise(a, u_columns ? v : 0, pair, m, n);
            synchronize();
        } while ((taken += team.size) < pairs_in_sweep(n));
    } while (any_in_group(rotated, &flag) && ++sweep < MAX_SWEEPS);

    // Negated, so that ascending order puts the largest first.
    for (int j = team.lane; j < n && team.live; j += team.size) {
        R squares = 0;
        for (int i = 0; i < m; i++) squares += squared(a[i * n + j]);
        norms[j] = squares < NEGLIGIBLE ? 0 : -sqrt(squares);
    }
    synchronize();
    for (int j = team.lane; j < n && team.live; j += team.size) {
        const int rank = rank_among(norms, 1, n, j);
        const R norm = fabs(norms[j]);
        values[rank] = norm / unit;
        if (!u_columns) continue;
        for (int i = 0; i < m; i++) left[i * u_columns + rank] = a[i * n + j] / norm;
        for (int i = 0; i < n; i++) right[rank * n + i] = unless_nan(unit, conjugate(v[i * n + j]));
    }
    synchronize();
    if (!team.live || team.lane) return;
    // Columns of zero have no direction. Those of a matrix that was not finite stay 0 / 0.
    int j = 0;
    for (int k = 0; k < n; k++) j += norms[k] != 0 || isnan(unit);
    for (; j < u_columns; j++) extend_basis(left, j, m, u_columns);
}
