// The functions of scipy.special, with its values at poles and outside their domains.

$T expit_$T($T x) {
    const $T small = exp(-fabs(x));
    return (x < 0 ? small : ($T)1) / (1 + small);
}

$T logit_$T($T p) {
    return p < 0.25f ? log(p / (1 - p)) : log1p((2 * p - 1) / (1 - p));
}

$T xlogy_$T($T x, $T y) {
    return x == 0 && y == y ? ($T)0 : x * log(y);
}

$T entr_$T($T x) {
    return x < 0 ? ($T)-INFINITY : x == 0 ? ($T)0 : -x * log(x);
}

// In the lower tail erfc magnifies the rounding of x / sqrt(2) by x^2, so that is taken out again.
$T ndtr_$T($T x) {
    const $S root_half = 0.70710678118654752440;
    const $S root_half_rest = $BITS == 32 ? 1.2101617e-8f : -4.8336467e-17f;
    const $T z = -x * root_half;
    const $T lost = fma(-x, ($T)root_half, -z) - x * root_half_rest;
    return erfc(z) * (z > 1 && z < 30 ? 0.5f - z * lost : ($T)0.5f);
}

// Before erfc underflows, its asymptotic series takes over.
$T erfcx_$T($T x) {
    const $S inverse_root_of_pi = 0.56418958354775628695;
    const $T square = x * x, half_inverse_square = 0.5f / square;
    $T series = 1;
    #pragma unroll
    for (int k = 15; k > 0; k -= 2) series = 1 - ($S)k * half_inverse_square * series;
    return x > ($BITS == 32 ? 8 : 25) ? series * inverse_root_of_pi / x
                                      : times_exp_$T(erfc(x), square, fma(x, x, -square), 0);
}

$T log_normal_density_$T($T x) {
    return -(x / 2) * x - ($S)0.91893853320467274178;
}

$T log_ndtr_$T($T x) {
    const $T tail = ndtr_$T(-fabs(x));
    // Before the tail underflows, its asymptotic series takes over: density / |x| times this.
    $T series = 1;
    const $T inverse_square = 1 / (x * x);
    #pragma unroll
    for (int k = 11; k > 0; k -= 2) series = 1 - ($S)k * inverse_square * series;
    const $S far_out = $BITS == 32 ? -10 : -30;
    const $T logarithm = log(x < far_out ? series / -x : tail);
    return x > 0 ? log1p(-tail) : x < far_out ? log_normal_density_$T(x) + logarithm : logarithm;
}

// erfinv(y + rest) up to erf(1): the start of its Taylor series with a geometric tail, then
// Halley's steps, which triple the digits. They magnify the error of erf, so that is summed here,
// with its first term apart.
$T erfinv_central_$T($T y, $T rest) {
    const $S slope = 0.88622692545275801365;
    const $S slope_rest = $BITS == 32 ? -2.6623200e-08f : -3.8332932e-17f;
    const $T w = y * y;
    $T x = slope * y * (1 + w * (0.2617994f + w * (0.1439317f + w * 0.0976636f / (1 - 0.79f * w))));
    for (int turn = 0; turn < $BITS / 32; turn++) {
        $T series = 0;
        #pragma unroll
        for (int n = $BITS == 32 ? 11 : 18; n > 0; n--)
            series = fma(series, -x * x * (($S)1 / (n + 1)), ($T)(($S)1 / (2 * n + 1)));
        const $T first = fma(y, ($T)-slope, x) - (y * slope_rest + rest * slope);
        const $T step = fma(-x * x * x, series, first) * exp(x * x);
        x -= step / (1 + x * step);
    }
    return x;
}

// The x with ndtr(-x) = p, for p up to 1/4: Abramowitz and Stegun's 26.2.23, then Halley's steps
// on the logarithm, which does not underflow.
$T upper_quantile_$T($T p) {
    const $T log_p = log(p), t = sqrt(-2 * log_p);
    $T x = t - (2.515517f + t * (0.802853f + t * 0.010328f))
             / (1 + t * (1.432788f + t * (0.189269f + t * 0.001308f)));
    for (int turn = 0; turn < $BITS / 32; turn++) {
        const $T log_tail = log_ndtr_$T(-x);
        const $T hazard = exp(log_normal_density_$T(x) - log_tail);
        const $T step = (log_tail - log_p) / hazard;
        x += step / (1 + step * (hazard - x) / 2);
    }
    return p == 0 ? ($T)INFINITY : x;
}

$T erfinv_$T($T y) {
    const $S root_half = 0.70710678118654752440;
    const $T size = fabs(y);
    return copysign(size < 0.84f ? erfinv_central_$T(size, ($T)0)
                                 : upper_quantile_$T((1 - size) / 2) * root_half, y);
}

$T ndtri_$T($T p) {
    const $T y = 2 * p - 1;
    const $T central = erfinv_central_$T(y, 2 * p - (y + 1)) * ($S)1.41421356237309504880;
    return fabs(y) < 0.84f ? central : copysign(upper_quantile_$T(y < 0 ? p : 1 - p), y);
}

SELDOM $T gamma_$T($T x) {
    if (x == 0) return 1 / x;
    if (x < 0 && x == floor(x)) return NAN;
    if (x < ($BITS == 32 ? -43 : -185)) return copysign(($T)0, sinpi(x));
    // Runtimes lose digits where the value nears underflow, so the recurrence leads away from it.
    $T product = 1;
    for (; x < ($BITS == 32 ? -33 : -168); x += 1) product *= x;
    return tgamma(x) / product;
}

SELDOM $T gammaln_$T($T x) {
    if (!isfinite(x)) return x;
    // At these ends the lgamma of Rusticl and of PoCL overflows too soon.
    if (fabs(x) < $EPSILON) return -log(fabs(x));
    if (x > 0x1p60f) return fma(x, log(x), -x);
    return x <= 0 && x == floor(x) ? INFINITY : lgamma(x);
}

// digamma(x) - digamma(root) for positive x. Each term has the factor x - root, so the result is
// accurate near the root too. The recurrence moves both points up to where Stirling's series holds.
$T digamma_positive_$T($T x) {
    const $S root = 1.46163214496836234126;
    const $S root_rest = $BITS == 32 ? 1.2438150e-8f : 9.549995429965697e-17;
    const $T distance = x - root - root_rest;
    const int steps = $BITS == 32 ? 5 : 10;
    $T sum = 0;
    #pragma unroll
    for (int k = steps - 1; k > 0; k--) sum += distance / (x + ($S)k) * (1 / (root + k));

    // The series is log(1/u) - u/2 - u^2 P(u^2). Horner's rule gives the slope between two points.
    const $S numerators[] = {1, -691, 1, -1, 1, -1, 1};
    const $S denominators[] = {12, 32760, 132, 240, 252, 120, 12};
    const $T u = 1 / (x + ($S)steps);
    const $S v = 1 / (root + steps);
    $T slope = 0;
    $S at_root = 0;
    #pragma unroll
    for (int k = 0; k < 7; k++) {
        at_root = at_root * v * v + numerators[k] / denominators[k];
        slope = slope * u * u + at_root;
    }
    sum += distance * u * v * (0.5f + (u + v) * slope);
    const $T others = sum + log1p(distance * v);
    const $S inverse_root = 0.68416667178706953771;
    return x < 0.5f ? (others + inverse_root) - 1 / x : fma(distance / x, ($T)inverse_root, others);
}

// 1 - z cot(z) for |z| up to pi / 2, from Lambert's continued fraction.
$T cotangent_deficit_$T($T z) {
    $T fraction = 0;
    #pragma unroll
    for (int k = $BITS == 32 ? 13 : 23; k > 1; k -= 2) fraction = z * z / (($S)k - fraction);
    return fraction;
}

$T digamma_$T($T x) {
    const $T value = digamma_positive_$T(x < 0 ? 1 - x : x), turn = x - rint(x);
    const $T reflected = value - (1 - cotangent_deficit_$T(times_pi_$T(turn))) / turn;
    return x == 0 ? -1 / x : x < 0 ? (turn == 0 ? ($T)NAN : reflected) : x == INFINITY ? x : value;
}
