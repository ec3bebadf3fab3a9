// Complex elementary functions. Branch cuts and special values are those of C99's Annex G; the
// inverse functions use the formulas of Kahan's "Branch Cuts for Complex Elementary Functions".

$T times_i_$T($T a) {
    return ($T)(-a.y, a.x);
}

$T over_i_$T($T a) {
    return ($T)(a.y, -a.x);
}

// So large that 1 is lost beside it, and that its square may overflow.
bool is_large_$T($T a) {
    return fabs(a.x) > 1 / $EPSILON || fabs(a.y) > 1 / $EPSILON;
}

// exp(x) * factor, where exp(x) alone may overflow.
$T scale_by_exp_$T($T factor, $S x) {
    if (x < $LOG_MAX) return factor * exp(x);
    const $S root = exp(x / 4);
    return factor * root * root * root * root;
}

$T sqrt_$T($T a) {
    if (isinf(a.y)) return ($T)(INFINITY, a.y);
    if (isinf(a.x)) {
        const $S small = isnan(a.y) ? a.y : 0;
        return a.x > 0 ? ($T)(a.x, copysign(small, a.y)) : ($T)(small, copysign(a.x, a.y));
    }
    if (a.x == 0 && a.y == 0) return ($T)(0, a.y);
    // Scaling by an even power of two is exact, and keeps the sum below within range.
    const $S size = fmax(fabs(a.x), fabs(a.y));
    const $S scale = size > $MAX / 4 ? 0.5f : size < 4 * $MIN ? 0x1p30f : 1;
    const $T b = a * scale * scale;
    const $S root = sqrt((fabs(b.x) + hypot(b.x, b.y)) / 2) / scale;
    const $S other = a.y / (2 * root);
    return a.x >= 0 ? ($T)(root, other) : ($T)(fabs(other), copysign(root, a.y));
}

$T exp_$T($T a) {
    if (a.y == 0) return ($T)(exp(a.x), a.y);
    if (isinf(a.x) && !isfinite(a.y)) return a.x < 0 ? ($T)(0, 0) : ($T)(a.x, NAN);
    return scale_by_exp_$T(($T)(cos(a.y), sin(a.y)), a.x);
}

$T exp2_$T($T a) {
    return exp_$T(a * $LN2);
}

$T expm1_$T($T a) {
    if (a.y == 0) return ($T)(a.x == 0 ? 0 : expm1(a.x), a.y);
    const $T whole = exp_$T(a);
    if (!(fabs(a.x) < 1)) return ($T)(whole.x - 1, whole.y);
    const $S half_sine = sin(a.y / 2);
    return ($T)(expm1(a.x) * cos(a.y) - 2 * half_sine * half_sine, whole.y);
}

$S log_abs_$T($T a) {
    if (has_nan_$T(a)) return isinf(a.x) || isinf(a.y) ? INFINITY : NAN;
    const $S large = fmax(fabs(a.x), fabs(a.y)), small = fmin(fabs(a.x), fabs(a.y));
    if (large > $MAX / 4) return log(hypot(large / 2, small / 2)) + $LN2;
    if (large < $MIN) return log(hypot(large * 0x1p60f, small * 0x1p60f)) - 60 * $LN2;
    const $S size = hypot(large, small);
    if (size < 0.71f || size > 1.73f) return log(size);
    return log1p((large - 1) * (large + 1) + small * small) / 2;
}

$T log_$T($T a) {
    return ($T)(log_abs_$T(a), atan2(a.y, a.x));
}

$T log2_$T($T a) {
    return log_$T(a) * $LOG2E;
}

$T log10_$T($T a) {
    return log_$T(a) * $LOG10E;
}

$T log1p_$T($T a) {
    if (fabs(a.x) < 0.5f && fabs(a.y) < 0.5f)
        return ($T)(log1p(a.x * (2 + a.x) + a.y * a.y) / 2, atan2(a.y, 1 + a.x));
    return log_$T(($T)(1 + a.x, a.y));
}

$T power_$T($T a, $T b) {
    if (b.x == 0 && b.y == 0) return ($T)(1, 0);
    if (a.x == 0 && a.y == 0) return b.x > 0 ? ($T)(0, 0) : ($T)(NAN, NAN);
    if (b.y != 0 || !(fabs(b.x) < 100) || b.x != trunc(b.x))
        return exp_$T(multiply_$T(b, log_$T(a)));
    // Small whole powers by multiplication, which keeps them exact where they can be.
    if (b.x == 1) return a;
    if (b.x == 2) return multiply_$T(a, a);
    if (b.x == 3) return multiply_$T(a, multiply_$T(a, a));
    $T result = ($T)(1, 0);
    for (int exponent = fabs(b.x); exponent != 0; exponent >>= 1) {
        if (exponent & 1) result = multiply_$T(result, a);
        a = multiply_$T(a, a);
    }
    return b.x < 0 ? divide_$T(($T)(1, 0), result) : result;
}

$T sinh_$T($T a) {
    if (a.y == 0) return ($T)(sinh(a.x), a.y);
    if (!isfinite(a.y)) return ($T)(a.x == 0 || isinf(a.x) ? a.x : NAN, NAN);
    if (!(fabs(a.x) > 22)) return ($T)(sinh(a.x) * cos(a.y), cosh(a.x) * sin(a.y));
    return scale_by_exp_$T(($T)(copysign(($S)0.5f, a.x) * cos(a.y), sin(a.y) / 2), fabs(a.x));
}

$T cosh_$T($T a) {
    if (a.y == 0) return ($T)(cosh(a.x), isnan(a.x) ? a.y : copysign(($S)0, a.x) * a.y);
    if (!isfinite(a.y)) return ($T)(isinf(a.x) ? INFINITY : NAN, a.x == 0 ? 0 : NAN);
    if (!(fabs(a.x) > 22)) return ($T)(cosh(a.x) * cos(a.y), sinh(a.x) * sin(a.y));
    return scale_by_exp_$T(($T)(cos(a.y) / 2, copysign(($S)0.5f, a.x) * sin(a.y)), fabs(a.x));
}

$T tanh_$T($T a) {
    if (a.y == 0) return ($T)(tanh(a.x), a.y);
    if (isinf(a.x)) return ($T)(copysign(($S)1, a.x), copysign(($S)0, a.y));
    if (!isfinite(a.y)) return ($T)(a.x == 0 ? a.x : NAN, NAN);
    if (fabs(a.x) > 22)
        return ($T)(copysign(($S)1, a.x), 4 * sin(a.y) * cos(a.y) * exp(-2 * fabs(a.x)));
    const $S tangent = tan(a.y), sine = sinh(a.x), secant2 = 1 + tangent * tangent;
    return ($T)(secant2 * sqrt(1 + sine * sine) * sine, tangent) / (1 + secant2 * sine * sine);
}

$T sin_$T($T a) {
    return over_i_$T(sinh_$T(times_i_$T(a)));
}

$T cos_$T($T a) {
    return cosh_$T(times_i_$T(a));
}

$T tan_$T($T a) {
    return over_i_$T(tanh_$T(times_i_$T(a)));
}

$T arcsin_$T($T a) {
    if (is_large_$T(a)) return ($T)(atan2(a.x, fabs(a.y)), copysign(log_abs_$T(a) + $LN2, a.y));
    if (a.x == 0) return ($T)(a.x, asinh(a.y));
    const $T minus = sqrt_$T(($T)(1 - a.x, -a.y)), plus = sqrt_$T(($T)(1 + a.x, a.y));
    return ($T)(atan2(a.x, minus.x * plus.x - minus.y * plus.y),
                asinh(minus.x * plus.y - minus.y * plus.x));
}

$T arccos_$T($T a) {
    if (is_large_$T(a)) return ($T)(atan2(fabs(a.y), a.x), -copysign(log_abs_$T(a) + $LN2, a.y));
    if (a.x == 0) return ($T)($PI / 2, -asinh(a.y));
    const $T minus = sqrt_$T(($T)(1 - a.x, -a.y)), plus = sqrt_$T(($T)(1 + a.x, a.y));
    return ($T)(2 * atan2(minus.x, plus.x), asinh(plus.x * minus.y - plus.y * minus.x));
}

$T arcsinh_$T($T a) {
    return arcsin_$T(a.yx).yx;
}

$T arccosh_$T($T a) {
    const $T angle = arccos_$T(a);
    return ($T)(fabs(angle.y), isnan(a.y) ? angle.x : copysign(angle.x, a.y));
}

$T arctanh_$T($T a) {
    const $S quarter_turn = isnan(a.y) ? a.y : copysign($PI / 2, a.y);
    if (isinf(a.x) || isinf(a.y)) return ($T)(copysign(($S)0, a.x), quarter_turn);
    if (a.x == 0) return ($T)(a.x, atan(a.y));
    if (has_nan_$T(a)) return ($T)(NAN, NAN);
    if (is_large_$T(a)) return ($T)(reciprocal_$T(a / 4).x / 4, quarter_turn);
    const $S x = fabs(a.x), y2 = a.y * a.y;
    const $S real = x == 1 && fabs(a.y) < $EPSILON ? ($LN2 - log(fabs(a.y))) / 2
                                                   : log1p(4 * x / ((1 - x) * (1 - x) + y2)) / 4;
    const $S imag = x == 1 && a.y != 0 ? atan2(copysign(($S)2, a.y), -fabs(a.y))
                                       : atan2(2 * a.y, (1 - x) * (1 + x) - y2);
    return ($T)(copysign(real, a.x), imag / 2);
}

$T arctan_$T($T a) {
    return arctanh_$T(a.yx).yx;
}
