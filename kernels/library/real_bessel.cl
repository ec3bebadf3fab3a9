// The modified Bessel functions of order 0 and 1, from series in which nothing cancels.

// The sum over k of (x/2)^(2k + order) / (k! (k + order)!).
$T bessel_near_zero_$T($T x, int order) {
    const $T quarter_square = x * x / 4;
    $T sum = 1;
    #pragma unroll
    for (int k = $BITS == 32 ? 25 : 36; k > 0; k--)
        sum = 1 + sum * quarter_square * (($S)1 / (k * (k + order)));
    return order ? sum * (x / 2) : sum;
}

// The asymptotic series, without its factor exp(x) / sqrt(2 pi x). Its smallest term is about
// exp(-2x): below a double's rounding from 20 on.
$T bessel_far_out_$T($T x, int order) {
    const $T inverse = 1 / x;
    $T sum = 1;
    #pragma unroll
    for (int k = $BITS == 32 ? 7 : 24; k > 0; k--)
        sum = 1 + sum * inverse * (($S)((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k));
    return sum;
}

// NumPy's, which overflows where exp does.
$T i0_$T($T a) {
    const $T x = fabs(a);
    return x < 20 ? bessel_near_zero_$T(x, 0)
                  : exp(x) * bessel_far_out_$T(x, 0) / sqrt(2 * $PI * x);
}

// SciPy's, which overflow only where the value does.
$T bessel_i_$T($T a, int order) {
    const $T x = fabs(a), root = exp(x / 2);
    const $T size = x < 20 ? bessel_near_zero_$T(x, order)
                           : root * bessel_far_out_$T(x, order) / (sqrt(2 * $PI) * sqrt(x)) * root;
    return order ? copysign(size, a) : size;
}
