// The modified Bessel functions of order 0 and 1, from series in which nothing cancels.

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

$T bessel_i_$T($T a, int order) {
    const $S inverse_root_of_two_pi = 0.39894228040143267794;
    const $T x = fabs(a), root = sqrt(x);
    const $T excess = bessel_far_out_$T(x, order) + fma(root, root, -x) / x / 2;
    const $T factor = fma(excess, ($T)inverse_root_of_two_pi, ($T)inverse_root_of_two_pi) / root;
    const $T size = x < 20 ? bessel_near_zero_$T(x, order)
                  : isinf(x) ? ($T)NAN : times_exp_$T(factor, x, ($T)0, 0);
    return order ? copysign(size, a) : size;
}
