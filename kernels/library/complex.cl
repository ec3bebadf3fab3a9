// Complex arithmetic and order. $T is cfloat or cdouble, and $S is the type of its parts.

$T from_real_$T($S a) {
#ifdef cl_intel_vec_len_hint
    // Intel's CPU compiler drops a product with a constant 0, which may be NaN or -0.
    return ($T)(a, get_work_dim() >> 2);
#else
    return ($T)(a, 0);
#endif
}

// Rounds as NumPy does on a processor with fused multiply-add, so that iterations stay together.
$T multiply_$T($T a, $T b) {
    return ($T)(fma(a.x, b.x, -(a.y * b.y)), fma(a.x, b.y, a.y * b.x));
}

$T over_real_$T($T a, $S b) {
    return ($T)(divide_$S(a.x, b), divide_$S(a.y, b));
}

// A power of two that moves `a` away from both ends of the range. It is 1 for nearly all numbers.
$S safe_scale_$T($T a) {
    const $S size = fabs(a.x) + fabs(a.y);
    return size > $MAX / 16 ? 0x1p-5f : size < $MIN / $EPSILON ? 0x1p60f : 1;
}

// Smith's algorithm, which avoids the overflow of |b|^2.
$T smith_quotient_$T($T a, $T b) {
    if (fabs(b.x) >= fabs(b.y)) {
        const $S ratio = divide_$S(b.y, b.x), scale = divide_$S(1, b.x + b.y * ratio);
        return ($T)(a.x + a.y * ratio, a.y - a.x * ratio) * scale;
    }
    const $S ratio = divide_$S(b.x, b.y), scale = divide_$S(1, b.y + b.x * ratio);
    return ($T)(a.x * ratio + a.y, a.y * ratio - a.x) * scale;
}

SELDOM $T extreme_quotient_$T($T a, $T b) {
    if (b.x == 0 && b.y == 0) return a / fabs(b.x);
    const $S of_a = safe_scale_$T(a), of_b = safe_scale_$T(b);
    return smith_quotient_$T(a * of_a, b * of_b) * (of_b / of_a);
}

$T divide_$T($T a, $T b) {
    const $S above = fabs(a.x) + fabs(a.y), below = fabs(b.x) + fabs(b.y);
    const bool is_ordinary = min(above, below) >= $MIN / $EPSILON && above + below <= $MAX / 16;
    return is_ordinary ? smith_quotient_$T(a, b) : extreme_quotient_$T(a, b);
}

$T reciprocal_$T($T a) {
    const $S scale = safe_scale_$T(a);
    a *= scale;
    if (fabs(a.x) >= fabs(a.y)) {
        const $S ratio = divide_$S(a.y, a.x);
        return over_real_$T(($T)(1, -ratio), a.x + a.y * ratio) * scale;
    }
    const $S ratio = divide_$S(a.x, a.y);
    return over_real_$T(($T)(ratio, -1), a.x * ratio + a.y) * scale;
}

// The builtin is several times slower, and only needed where a square leaves the normal range.
$S absolute_$T($T a) {
    const $S squares = fma(a.x, a.x, a.y * a.y);
    return squares > $MIN / $EPSILON && squares <= $MAX ? sqrt_$S(squares) : hypot(a.x, a.y);
}

$T sign_$T($T a) {
    if (isinf(a.x) && isinf(a.y)) return ($T)(NAN, NAN);
    if (isinf(a.x)) return ($T)(copysign(($S)1, a.x), 0);
    if (isinf(a.y)) return ($T)(0, copysign(($S)1, a.y));
    a *= safe_scale_$T(a);
    return a.x == 0 && a.y == 0 ? ($T)(0, 0) : over_real_$T(a, hypot(a.x, a.y));
}

bool has_nan_$T($T a) {
    return isnan(a.x) || isnan(a.y);
}

bool less_$T($T a, $T b) {
    return (a.x < b.x && !isnan(a.y) && !isnan(b.y)) || (a.x == b.x && a.y < b.y);
}

bool less_equal_$T($T a, $T b) {
    return (a.x < b.x && !isnan(a.y) && !isnan(b.y)) || (a.x == b.x && a.y <= b.y);
}

bool above_$T($T a, $T b) {
    return !has_nan_$T(b) && (has_nan_$T(a) || less_$T(b, a));
}

$T maximum_$T($T a, $T b) {
    return has_nan_$T(a) || less_equal_$T(b, a) ? a : b;
}

$T minimum_$T($T a, $T b) {
    return has_nan_$T(a) || less_equal_$T(a, b) ? a : b;
}

$T fmax_$T($T a, $T b) {
    return has_nan_$T(b) || less_equal_$T(b, a) ? a : b;
}

$T fmin_$T($T a, $T b) {
    return has_nan_$T(b) || less_equal_$T(a, b) ? a : b;
}
