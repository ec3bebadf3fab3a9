// Steps for functions that are composed of several, and would otherwise add up too many roundings.

// What rounding took from `sum`, which is a + b.
$T lost_in_sum_$T($T a, $T b, $T sum) {
    const $T of_b = sum - a;
    return (a - (sum - of_b)) + (b - of_b);
}

// c + x^2 + y^2, however much of it cancels.
$T plus_squares_$T($T c, $T x, $T y) {
    const $T xx = x * x, yy = y * y, xx_rest = fma(x, x, -xx), yy_rest = fma(y, y, -yy);
    const $T first = c + xx, second = first + yy, first_rest = lost_in_sum_$T(c, xx, first);
    const $T high = second + first_rest, low = xx_rest + yy_rest;
    return (high + low) + (lost_in_sum_$T(first, yy, second)
        + lost_in_sum_$T(second, first_rest, high) + lost_in_sum_$T(xx_rest, yy_rest, low));
}

// For a whole k among the normal exponents. The sum has the exponent field in its lowest bits.
$T power_of_two_$T($T k) {
    const $T biased = k + (1 / $EPSILON + ($BITS == 32 ? 127 : 1023));
    return as_$T(as_$U(biased) << ($BITS == 32 ? 23 : 52));
}

// factor * exp(r) * 2^k for |r| up to log(2) / 2, with one full rounding. No step on the way
// overflows or underflows.
$T scaled_exp_$T($T factor, $T r, $T k) {
    $T series = 0;
    $S coefficient = $BITS == 32 ? ($S)1 / 40320 : ($S)1 / 6227020800;
    #pragma unroll
    for (int n = $BITS == 32 ? 8 : 13; n > 2; n--) {
        series = fma(series, r, ($T)coefficient);
        coefficient *= n;
    }
    const $T growth = fma(fma(series, r, ($T)0.5f), r * r, r);
    const $T lift = fabs(factor) < 0x1p-60f ? ($T)60 : ($T)0;
    const $T lifted = factor * power_of_two_$T(lift), third = rint((k - lift) * 0.33f);
    const $T step = power_of_two_$T(third);
    return fma(lifted, growth, lifted) * power_of_two_$T(k - lift - 2 * third) * step * step;
}

// Beyond `limit` every factor gives 0 or infinity. NaN stays.
$T within_$T($T x, $S limit) {
    return x > limit ? ($T)limit : x < -limit ? ($T)-limit : x;
}

// factor * exp(x + rest) * 2^doublings, where `rest` is what rounding took from x.
$T times_exp_$T($T factor, $T x, $T rest, int doublings) {
    const $T y = within_$T(x, 2.25f * $LOG_MAX), k = rint(y * $LOG2E);
    const $T r = fma(k, ($T)-$LN2, y) + ((x == y ? rest : ($T)0) - k * $LN2_REST);
    return scaled_exp_$T(factor, r, k + ($S)doublings);
}

$T times_exp2_$T($T factor, $T x, $T rest) {
    const $T y = within_$T(x, 3.25f * $LOG_MAX), k = rint(y);
    return scaled_exp_$T(factor, (y - k + (x == y ? rest : ($T)0)) * $LN2, k);
}

// cosh(x) - 1 if `odd` is 0, and sinh(x) / x - 1 if it is 1, from a square of x up to 1. From the
// negated square, the same of cos and sin.
$T taylor_excess_$T($T square, int odd) {
    $T sum = 0;
    #pragma unroll
    for (int n = ($BITS == 32 ? 10 : 18) + odd; n > 1; n -= 2) {
        const $T ratio = square * (($S)1 / (n * (n - 1)));
        sum = fma(sum, ratio, ratio);
    }
    return sum;
}

$T times_pi_$T($T x) {
    return fma(x, ($T)$PI, x * $PI_REST);
}

// sin(pi x) after `quarters` more quarter turns. The builtin sinpi may be several times as far off.
$T sin_pi_$T($T x, int quarters) {
    const $T reduced = x - 2 * rint(x / 2), n = rint(2 * reduced), t = reduced - n / 2;
    const $T z = t * $PI, rest = fma(t, ($T)$PI, -z) + t * $PI_REST;
    const $T sine = z + fma(z, taylor_excess_$T(-z * z, 1), rest);
    const $T cosine = 1 + fma(-z, rest, taylor_excess_$T(-z * z, 0));
    const $T quadrant = n + ($S)quarters;
    const $T value = rint(quadrant / 2) == quadrant / 2 ? sine : cosine;
    return quadrant == 0 || quadrant == 1 ? value : -value;
}
