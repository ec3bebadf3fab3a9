// The beta function, and the incomplete gamma and beta functions. They take scalars, and work in
// the device's `widest` type. Large factors are cancelled on paper, before anything is rounded.

// (s(u) - s(v)) / (u - v), where Stirling's series for gammaln(z) ends in s(1 / z). From z = 10 on.
widest stirling_slope_$T(widest u, widest v) {
    const widest numerators[] = {-3617, 1, -691, 1, -1, 1, -1, 1};
    const widest denominators[] = {122400, 156, 360360, 1188, 1680, 1260, 360, 12};
    widest at_v = 0, slope = 0;
    #pragma unroll
    for (int k = 0; k < 8; k++) {
        slope = slope * u * u + at_v;
        at_v = at_v * v * v + numerators[k] / denominators[k];
    }
    return at_v + u * (u + v) * slope;
}

// a^a exp(-a) / gamma(a): about a near 0, and sqrt(a / (2 pi)) far out.
BULKY widest peak_$T(widest a) {
    const widest inverse_root_of_two_pi = 0.39894228040143267794;
    if (a >= 10) return sqrt(a) * inverse_root_of_two_pi * exp(-stirling_slope_$T(1 / a, 0) / a);
    return pow(a, a) * exp(-a) * (a < 1 ? a / tgamma(a + 1) : 1 / tgamma(a));
}

// peak(a + b) / peak(b), for b at least a.
widest peak_ratio_$T(widest a, widest b) {
    return b > 0x1p60f ? sqrt(1 + a / b) : peak_$T(a + b) / peak_$T(b);
}

// a log(1 + b / a)
widest log_share_$T(widest a, widest b) {
    return isinf(b / a) ? a * (log(b) - log(a)) : b / a < 0x1p-60f ? b : a * log1p(b / a);
}

// beta(a, b) or its logarithm, for positive arguments.
widest beta_of_positives_$T(widest a, widest b, bool logarithmic) {
    const widest low = fmin(a, b), high = fmax(a, b);
    const widest exponent = -log_share_$T(low, high) - log_share_$T(high, low);
    const widest ratio = peak_ratio_$T(low, high), peak = peak_$T(low);
    if (!logarithmic) return ratio * exp(exponent) / peak;
    return exponent + (peak < 0x1p-60f ? log(ratio) - log(peak) : log(ratio / peak));
}

// beta(a, b), or the logarithm of its size.
BULKY $T beta_$T($T a, $T b, bool logarithmic) {
    const widest low = fmin(a, b), high = fmax(a, b), sum = low + high, pi = 3.14159265358979323846;
    const bool is_pole = low <= 0 && low == floor(low);
    if (isnan(a) || isnan(b) || low == INFINITY) return is_pole ? INFINITY : NAN;
    if (high <= 0 && high == floor(high))
        return is_pole && isfinite(sum) && !logarithmic ? cospi(b) * INFINITY : INFINITY;
    if (is_pole && (high != floor(high) || !(sum <= 0) || isinf(low))) return INFINITY;
    if (isinf(high) && low > 0) return logarithmic ? -INFINITY : 0;
    if (isinf(high)) return logarithmic ? INFINITY : sinpi(low) * INFINITY;

    // Negative arguments are reflected: the value is `factor` times, or over, beta(p, q).
    widest factor = 1, p = low, q = high;
    const bool divides = low < 0 && (sum > 0 || high < 0);
    if (is_pole) {  // which the one below the line cancels
        factor = cospi(high), p = 1 - sum;
    } else if (low < 0 && sum > 0) {
        factor = pi / sinpi(low) / high, p = 1 - low, q = sum;
    } else if (low < 0) {
        // The sum's rounding would decide a sine near its root.
        const widest of_high = sum - low, lost = (low - (sum - of_high)) + (high - of_high);
        factor = (sinpi(sum) + pi * lost * cospi(sum)) / sinpi(low), p = 1 - sum;
        if (high < 0) factor *= pi / sinpi(high) / (1 - sum), p = 1 - low, q = 1 - high;
    }
    const widest other = beta_of_positives_$T(p, q, logarithmic);
    if (logarithmic) return log(fabs(factor)) + (divides ? -other : other);
    if (factor == 0) return 0 * sinpi(low) * (high < 0 ? sinpi(high) : 1);  // signed as in SciPy
    return divides ? factor / other : factor * other;
}

// excess - a log(z / a), where z is both a + excess and scale * x. It is never negative.
widest deviance_$T(widest a, widest excess, widest scale, widest x) {
    const widest z = scale * x, v = excess / 2 / (a + excess / 2);
    if (fabs(v) < 0.34f) {
        widest series = 0;
        #pragma unroll
        for (int k = 35; k > 1; k -= 2) series = (series + (widest)1 / k) * (v * v);
        return v * (excess - a * (2 * series));
    }
    const bool is_in_range = z > 0x1p-120f && z / a > 0x1p-120f && z / a < 0x1p120f;
    return excess - a * (is_in_range ? log(z / a) : log(x) + (log(scale) - log(a)));
}

// gammaln(z + a) - gammaln(z) + a log(w), with its last places however small a is.
BULKY widest log_rising_$T(widest z, widest a, widest w) {
    widest steps = 0;
    for (; z < 10; z += 1) steps += log1p(a / z);
    const widest u = 1 / (z + a), v = 1 / z;
    const widest logarithm = w < 0x1p-120f ? log(z + a) + log(w) : log((z + a) * w);
    const widest bend = a * v < 0x1p-60f ? -a * v / 2 : (z - 0.5f) * log1p(a * v) - a;
    return (a * logarithm - steps) + (bend - a * u * v * stirling_slope_$T(u, v));
}

// One minus the integral up to w of t^(a - 1) f(t), over its whole, for a below 1 and a small w.
// `lead` is the logarithm of the first term. f is (1 - t)^(b - 1), with z = b w; or exp(-t), with
// z = w and step = 0.
widest beyond_small_$T(widest a, widest z, widest step, widest lead) {
    widest term = 1, sum = 0;
    for (int n = 1; n < 99 && fabs(term) > 0x1p-60f * fabs(sum); n++) {
        term *= step - z / n;
        sum += term / (a + n);
    }
    return -expm1(lead) - exp(lead) * a * sum;
}

// The divisor of the density's factor in the lower tail, by the continued fraction of DiDonato and
// Morris (1992), in which nothing cancels: z = b x, and gap = a - (a + b) x is above -1. With x = 0
// it is the gamma function's. If `upper`, it is Legendre's, for that function's other tail.
BULKY widest tail_fraction_$T(widest a, widest z, widest x, widest gap, bool upper) {
    widest sum = upper ? 1 - gap : a / (a + 1) * (gap + 1), inverse = 0, change = 0;
    for (widest m = 1; m < 9999; m++) {
        const widest reach = a + (2 * m - 1), share = m * (z - m * x) / reach;
        const widest above = upper ? m * (a - m)
                                   : (a + (m - 1)) / reach * (z + (a + (m - 1)) * x) * share;
        const widest below = upper ? 2 * m + 1 - gap
                                   : m + share + (a + m) / (reach + 2) * (gap + 1 + m * (2 - x));
        // Steed's method adds up the changes, and so rounds less than a product of ratios.
        const widest next = 1 / (below + above * inverse);
        change = m == 1 ? above * next : -change * (above * inverse * next);
        sum += change, inverse = next;
        if (!(fabs(change) > (sizeof(widest) == 8 ? 0x1p-56f : 0x1p-27f) * sum)) break;
    }
    return sum;
}

// Whether the fraction would take thousands of terms: within three deviations of a narrow peak.
bool is_nearly_normal_$T(widest least, widest exponent) {
    return least > (sizeof(widest) == 8 ? 1e8f : 1e4f) && exponent < 4.5f;
}

// The lower tail there, by Lugannani and Rice's formula, whose correction is a series in the gap.
widest nearly_normal_$T(widest gap, widest exponent, widest over_a, widest over_b) {
    const widest p = gap * over_a, q = gap * over_b, spread = sqrt(over_a + over_b);
    const widest skew = (over_a - over_b) * ((widest)2 / 3 + (p * p + q * q) * 2 / 5)
                      + (p * over_a - p * over_b + q * over_b) / 2;
    const widest ratio = sqrt(1 + gap * skew), correction = skew / spread / (ratio * (1 + ratio));
    const widest density = exp(-exponent) * (widest)0.39894228040143267794;
    return erfc(copysign(sqrt(exponent), gap)) / 2 + density * correction;
}

// gammainc, or if `upper` gammaincc.
BULKY $T gamma_tail_$T($T shape, $T limit, bool upper) {
    const widest a = shape, x = limit;
    if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || isinf(a)))) return NAN;
    if (a == 0 || isinf(x)) return !upper;
    if (x == 0 || isinf(a)) return upper;
    if (upper && a < 1 && x < 1) {
        const widest lead = a * log(x) - log_rising_$T(1, a, 1);
        return beyond_small_$T(a, x, 0, lead);
    }
    const widest exponent = deviance_$T(a, x - a, 1, x);
    if (is_nearly_normal_$T(a, exponent))
        return upper ? nearly_normal_$T(x - a, exponent, 0, 1 / a)
                     : nearly_normal_$T(a - x, exponent, 1 / a, 0);
    const bool is_above = x >= fmax(a, (widest)1);
    const widest density = exp(-exponent);
    if (density == 0) return is_above != upper;
    const widest tail = peak_$T(a) / tail_fraction_$T(a, x, 0, a - x, is_above) * density;
    return is_above == upper ? fmin(tail, (widest)1) : 1 - tail;
}

BULKY $T betainc_$T($T first, $T second, $T limit) {
    const widest a = first, b = second, x = limit, y = 1 - x, sum = a + b;
    if (!(a >= 0 && b >= 0 && x >= 0 && x <= 1) || (a == b && (a == 0 || isinf(a)))) return NAN;
    if (a == 0 || isinf(b)) return x > 0;
    if (b == 0 || isinf(a)) return x == 1;
    if (x == 0 || x == 1) return x == 1;
    const widest lost = fmin(a, b) - (sum - fmax(a, b));
    const widest gap = isinf(sum) ? a * y - b * x : fma(-sum, x, a) - lost * x;
    // Beyond the mean, with parameters below 1 taken as 1, the other tail is quicker.
    const bool is_above = fmin(a, b) >= 1 ? gap < 0
                                          : x * fmax(b, (widest)1) > y * fmax(a, (widest)1);
    if (is_above && b < 1) {
        const widest lead = log_rising_$T(a, b, y) - log_rising_$T(1, b, 1);
        return beyond_small_$T(b, a * y, y, lead);
    }
    const widest exponent = deviance_$T(a, -gap, sum, x) + deviance_$T(b, gap, sum, y);
    if (is_nearly_normal_$T(fmin(a, b), exponent))
        return nearly_normal_$T(gap, exponent, 1 / a, 1 / b);
    const widest density = exp(-exponent);
    if (!(density > 0)) return is_above;
    const widest fraction = is_above ? tail_fraction_$T(b, a * y, y, -gap, false)
                                     : tail_fraction_$T(a, b * x, x, gap, false);
    const widest low = fmin(a, b), high = fmax(a, b);
    const widest tail = peak_$T(low) / fraction / peak_ratio_$T(low, high) * density;
    return is_above ? 1 - tail : fmin(tail, (widest)1);
}
