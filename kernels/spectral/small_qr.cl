// QR of each matrix of a stack by one team, whose lanes take whole columns.
#include "spectral/reflector.cl"

// Applies the reflector of the column x to this lane's share of the columns to its right.
static inline Reflector reflect_columns(global T *x, int rows, int columns, int stride, R *unit,
                                        Team team) {
    R largest = 0, squares = 0;
    for (int i = 1; i < rows; i++) largest = fmax(largest, larger_part(x[i * stride]));
    *unit = unit_for(x[0], largest);
    for (int i = 1; i < rows; i++) squares += squared(x[i * stride] * *unit);
    const Reflector h = reflector_for(x[0], largest, *unit, squares);
    for (int j = 1 + team.lane; j < columns && !h.is_identity; j += team.size) {
        T product = 0;
        for (int i = 1; i < rows; i++)
            product += times(conjugate(x[i * stride] * *unit), x[i * stride + j]);
        const T multiple = multiple_of_v(h, x[j], product), factor = times(multiple, h.inverse);
        x[j] -= multiple;
        for (int i = 1; i < rows; i++) x[i * stride + j] -= times(x[i * stride] * *unit, factor);
    }
    return h;
}

// Column j of Q: the reflectors, last to first, on column j of the identity.
static inline void form_column(global T *column, int stride, int j, global const T *a,
                               global const T *tau, int m, int n) {
    for (int i = 0; i < m; i++) column[i * stride] = from_real((R)(i == j));
    for (int k = min(j, min(m, n) - 1); k >= 0; k--) {
        T product = column[k * stride];
        for (int i = k + 1; i < m; i++)
            product += times(conjugate(a[i * n + k]), column[i * stride]);
        const T multiple = times(tau[k], product);
        column[k * stride] -= multiple;
        for (int i = k + 1; i < m; i++) column[i * stride] -= times(a[i * n + k], multiple);
    }
}

// Leaves R on and above the diagonal of `a` and the reflectors below it. All is in C order.
kernel void small_qr(global T *a, long a_offset, global T *tau, long tau_offset, global T *q,
                     long q_offset, long count, long m, long n, long q_columns, long team_size) {
    const Team team = own_team(team_size, count);
    const int steps = min(m, n);
    a += a_offset + team.matrix * m * n;
    tau += tau_offset + team.matrix * steps;
    q += q_offset + team.matrix * m * q_columns;

    int k = 0;
    do {
        global T *x = a + k * n + k;
        Reflector h;
        R unit;
        if (team.live) h = reflect_columns(x, m - k, n - k, n, &unit, team);
        synchronize();
        if (team.live) {
            for (int i = 1 + team.lane; i < m - k; i += team.size)
                x[i * n] = times(x[i * n] * unit, h.inverse);
            if (team.lane == 0) x[0] = from_real(h.beta), tau[k] = h.tau;
        }
    } while (++k < steps);
    synchronize();
    for (int j = team.lane; j < q_columns && team.live; j += team.size)
        form_column(q + j, q_columns, j, a, tau, m, n);
}
