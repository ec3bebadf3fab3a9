// The modified Bessel function of order 0. Both of its series have positive terms only.

// The sum over k of (x/2)^(2k) / k!^2.
$T i0_near_zero_$T($T x) {
    const $T quarter_square = x * x / 4;
    $T sum = 1;
    #pragma unroll
    for (int k = $BITS == 32 ? 25 : 36; k > 0; k--)
        sum = 1 + sum * quarter_square * (($S)1 / (k * k));
    return sum;
}

// The asymptotic series. Its smallest term is about exp(-2x): below a double's rounding from 20 on.
$T i0_far_out_$T($T x) {
    const $T inverse = 1 / x;
    $T sum = 1;
    #pragma unroll
    for (int k = $BITS == 32 ? 7 : 24; k > 0; k--)
        sum = 1 + sum * inverse * (($S)((2 * k - 1) * (2 * k - 1)) / (8 * k));
    return exp(x) * sum / sqrt(2 * $PI * x);
}

$T i0_$T($T a) {
    const $T x = fabs(a);
    return x < 20 ? i0_near_zero_$T(x) : i0_far_out_$T(x);
}
