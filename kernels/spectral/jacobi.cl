// Jacobi's method on each matrix of a stack by one team. In a round every lane rotates its own pair
// of columns; a sweep is the rounds in which each pair meets once. The input has any strides;
// scratch and results are in C order. A matrix that is not finite gives NaN.
#include "spectral/common.cl"

// Convergence is quadratic and takes about ten sweeps. The limit ends a dither in the last bit.
#define MAX_SWEEPS 60
// A column whose squares sum to less than this is zero: its products with others would underflow.
#define NEGLIGIBLE (SMALLEST / (EPSILON * EPSILON))

typedef struct {
    long matrix, row, column;
} Strides;

// A Hermitian matrix is given by its lower triangle.
static inline T element_of(global const T *source, Strides strides, bool hermitian, int i, int j) {
    if (hermitian && j > i) return conjugate(source[j * strides.row + i * strides.column]);
    const T value = source[i * strides.row + j * strides.column];
    return hermitian && j == i ? from_real(real_part(value)) : value;
}

// Copies the matrix to `a`, times the factor that it returns, which brings its elements near 1.
// If the matrix is not finite, the factor is NaN and the copy is zero.
static inline R load_scaled(global T *a, global const T *source, Strides strides, bool hermitian,
                            int m, int n, int lane, int team) {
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
        for (int j = lane; j < n; j += team)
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
static inline int2 pair_of(int round, int pair, int n) {
    const int last = n - 1 + n % 2;
    const int p = (round + pair) % last, q = pair ? (round - pair + last) % last : last;
    return (int2)(min(p, q), max(p, q));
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

static inline void set_identity(global T *v, int n, int lane, int team) {
    for (int i = lane; i < n * n; i += team) v[i] = from_real((R)(i % (n + 1) == 0));
}

// The team is one work-item, or one for each pair. `a` and `v` are scratch.
kernel void jacobi_eigh(global const T *source, long source_offset, Strides strides, global T *a,
                        long a_offset, global T *v, long v_offset, global R *values,
                        long values_offset, global T *vectors, long vectors_offset,
                        long with_vectors, long count, long n, long team) {
    local int flag;
    const long matrix = get_group_id(0) * (GROUP / team) + get_local_id(0) / team;
    const int lane = get_local_id(0) % team, pairs = (n + 1) / 2;
    const bool live = matrix < count && get_local_id(0) / team < GROUP / team;
    a += a_offset + matrix * n * n;
    v += v_offset + matrix * n * n;
    source += source_offset + matrix * strides.matrix;
    const R unit = live ? load_scaled(a, source, strides, true, n, n, lane, team) : 1;
    if (live && with_vectors) set_identity(v, n, lane, team);
    synchronize();

    int sweep = 0;
    bool rotated;
    do {
        int turn_index = 0;
        rotated = false;
        do {
            const int2 pair = pair_of(turn_index / pairs, turn_index % pairs + lane, n);
            const int p = pair.x, q = pair.y;
            bool rotates = live && q < n;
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
        } while ((turn_index += team) < (2 * pairs - 1) * pairs);
    } while (any_in_group(rotated, &flag) && ++sweep < MAX_SWEEPS);

    for (int j = lane; j < n && live; j += team) {
        const int rank = rank_among((global const R *)a, (n + 1) * (1 + T_IS_COMPLEX), n, j);
        values[values_offset + matrix * n + rank] = real_part(a[j * n + j]) / unit;
        for (int i = 0; i < n && with_vectors; i++)
            vectors[vectors_offset + (matrix * n + i) * n + rank] = unless_nan(unit, v[i * n + j]);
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
                       long count, long m, long n, long team) {
    local int flag;
    const long matrix = get_group_id(0) * (GROUP / team) + get_local_id(0) / team;
    const int lane = get_local_id(0) % team, pairs = (n + 1) / 2;
    const bool live = matrix < count && get_local_id(0) / team < GROUP / team;
    a += a_offset + matrix * m * n;
    v += v_offset + matrix * n * n;
    norms += norms_offset + matrix * n;
    left += left_offset + matrix * m * u_columns;
    values += values_offset + matrix * n;
    right += right_offset + matrix * n * n;
    source += source_offset + matrix * strides.matrix;
    const R unit = live ? load_scaled(a, source, strides, false, m, n, lane, team) : 1;
    if (live && u_columns) set_identity(v, n, lane, team);
    synchronize();

    int sweep = 0;
    bool rotated;
    do {
        int turn_index = 0;
        rotated = false;
        do {
            const int2 pair = pair_of(turn_index / pairs, turn_index % pairs + lane, n);
            if (live && pair.y < n) rotated |= orthogonalise(a, u_columns ? v : 0, pair, m, n);
            synchronize();
        } while ((turn_index += team) < (2 * pairs - 1) * pairs);
    } while (any_in_group(rotated, &flag) && ++sweep < MAX_SWEEPS);

    // Negated, so that ascending order puts the largest first.
    for (int j = lane; j < n && live; j += team) {
        R squares = 0;
        for (int i = 0; i < m; i++) squares += squared(a[i * n + j]);
        norms[j] = squares < NEGLIGIBLE ? 0 : -sqrt(squares);
    }
    synchronize();
    for (int j = lane; j < n && live; j += team) {
        const int rank = rank_among(norms, 1, n, j);
        const R norm = fabs(norms[j]);
        values[rank] = norm / unit;
        if (!u_columns) continue;
        for (int i = 0; i < m; i++) left[i * u_columns + rank] = a[i * n + j] / norm;
        for (int i = 0; i < n; i++) right[rank * n + i] = unless_nan(unit, conjugate(v[i * n + j]));
    }
    synchronize();
    if (!live || lane) return;
    // Columns of zero have no direction. Those of a matrix that was not finite stay 0 / 0.
    int j = 0;
    for (int k = 0; k < n; k++) j += norms[k] != 0 || isnan(unit);
    for (; j < u_columns; j++) extend_basis(left, j, m, u_columns);
}
