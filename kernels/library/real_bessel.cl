// The Bessel functions of order 0 and 1. I comes from series in which nothing cancels.

// The sum over k of (x/2)^(2k + order) / (k! (k + order)!). The largest term is the product of
// up to ten ratios, so the last steps keep what they lose to rounding.
$T bessel_near_zero_$T($T x, int order) {
    const $T square = x * x, square_rest = fma(x, x, -square);
    $T sum = 1, rest = 0;
    #pragma unroll
    for (int k = $BITS == 32 ? 25 : 36; k > 0; k--) {
        const $S divisor = 4 * k * (k + order);
        const $T ratio = square * (1 / divisor), product = sum * ratio, next = product + 1;
        if (k <= 10) {
            const $T ratio_rest = (fma(ratio, ($T)-divisor, square) + square_rest) * (1 / divisor);
            rest = fma(rest, ratio, fma(sum, ratio_rest, fma(sum, ratio, 1 - next)));
        }
        sum = next;
    }
    return order ? (sum + rest) * x / 2 : sum + rest;
}

// The asymptotic series, without its first term 1 and its factor exp(x) / sqrt(2 pi x). Its
// smallest term is about exp(-2x): below a double's rounding from 20 on.
$T bessel_far_out_$T($T x, int order) {
    const $T inverse = 1 / x;
    $T sum = 0;
    #pragma unroll
    for (int k = $BITS == 32 ? 7 : 24; k > 0; k--)
        sum = (1 + sum) * inverse * (($S)((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k));
    return sum;
}

// I(x) / exp(x), from 20 on.
$T bessel_i_factor_$T($T x, int order) {
    const $S inverse_root_of_two_pi = 0.39894228040143267794;
    const $T root = sqrt(x), excess = bessel_far_out_$T(x, order) + fma(root, root, -x) / x / 2;
    return fma(excess, ($T)inverse_root_of_two_pi, ($T)inverse_root_of_two_pi) / root;
}

$T bessel_i_$T($T a, int order) {
    const $T x = fabs(a);
    const $T size = x < 20 ? bessel_near_zero_$T(x, order)
                  : isinf(x) ? ($T)NAN : times_exp_$T(bessel_i_factor_$T(x, order), x, ($T)0, 0);
    return order ? copysign(size, a) : size;
}

$T bessel_i_scaled_$T($T a, int order) {
    const $T x = fabs(a);
    const $T size = x < 20 ? times_exp_$T(bessel_near_zero_$T(x, order), -x, ($T)0, 0)
                  : isinf(x) ? ($T)0 : bessel_i_factor_$T(x, order);
    return order ? copysign(size, a) : size;
}

// Both polynomials have `count` coefficients, from the highest power down.
$T rational_$T(const $S *above, const $S *below, int count, $T u) {
    $T numerator = above[0], denominator = below[0];
    #pragma unroll
    for (int k = 1; k < count; k++) {
        numerator = fma(numerator, u, ($T)above[k]);
        denominator = fma(denominator, u, ($T)below[k]);
    }
    return numerator / denominator;
}

// Up to 2, the power series of J if `sign` is -1, and of I if it is 1. If `logarithmic`, term k has
// the factor log(x / 2) - (digamma(k + 1) + digamma(k + order + 1)) / 2 that it has in Y and K.
$T bessel_series_$T($T x, int order, int sign, bool logarithmic) {
    // log(2) + digamma(k + 1)
    const $S offsets[] = {0.11593151565841244881, 1.1159315156584124488, 1.6159315156584124488,
        1.9492648489917457821, 2.1992648489917457821, 2.3992648489917457821, 2.5659315156584124488,
        2.7087886585155553060, 2.8337886585155553060, 2.9448997696266664171, 3.0448997696266664171,
        3.1358088605357573262, 3.2191421938690906595, 3.2960652707921675826};
    const $T square = x * x, logarithm = logarithmic ? log(x) : ($T)0;
    $T sum = 0;
    #pragma unroll
    for (int k = $BITS == 32 ? 7 : 12; k >= 0; k--) {
        const $T factor = logarithmic ? logarithm - (offsets[k] + offsets[k + order]) / 2 : ($T)1;
        sum = fma(sum, square * (($S)sign / (4 * (k + 1) * (k + order + 1))), factor);
    }
    return order ? sum * x / 2 : sum;
}

// From 2 on, J or, for the `second_kind`, Y. The phase is turned after the sine and the cosine are
// taken, since subtracting it from x would round.
$T bessel_wave_$T($T x, int order, bool second_kind) {
    const $S inverse_root_of_pi = 0.56418958354775628695;
    const $T inverse = 1 / x, u = inverse * inverse, sine = sin_$T(x), cosine = cos_$T(x);
    const $T p_excess = u * (order ? hankel_p1_$T(u) : hankel_p0_$T(u));
    const $T q = inverse * (order ? fma(u, hankel_q1_$T(u), ($T)0.375f)
                                  : fma(u, hankel_q0_$T(u), ($T)-0.125f));
    const int quarters = order + second_kind;
    const $T sum = sine + cosine, difference = sine - cosine;
    const $T along = quarters == 0 ? sum : quarters == 1 ? difference : -sum;
    const $T across = quarters == 0 ? -difference : quarters == 1 ? sum : difference;
    return (along + fma(along, p_excess, across * q)) * inverse_root_of_pi / sqrt(x);
}

$T bessel_j_$T($T a, int order) {
    const $T x = fabs(a);
    const $T value = x < 2 ? bessel_series_$T(x, order, -1, false)
                           : bessel_wave_$T(x, order, false);
    return order ? value * copysign(($T)1, a) : value;
}

$T bessel_y_$T($T x, int order) {
    const $S two_over_pi = 0.63661977236758134308;
    const $T pole = order ? -two_over_pi / x : ($T)0;
    const $T near = fma(bessel_series_$T(x, order, -1, true), ($T)two_over_pi, pole);
    return x == 0 ? ($T)-INFINITY : x < 2 ? near : bessel_wave_$T(x, order, true);
}

$T bessel_k_$T($T x, int order) {
    const $S root_of_half_pi = 1.2533141373155002512;
    const $T u = 1 / x, root = sqrt(x), series = bessel_series_$T(x, order, 1, true);
    const $T excess = u * ((order ? scaled_k1_$T(u) : scaled_k0_$T(u)) + fma(root, root, -x) / 2);
    const $T factor = fma(excess, ($T)root_of_half_pi, ($T)root_of_half_pi) / root;
    return x == 0 ? ($T)INFINITY : x == INFINITY ? ($T)0
         : x < 1 ? (order ? u + series : -series) : times_exp_$T(factor, -x, ($T)0, 0);
}
