// Complex elementary functions. Branch cuts and special values are those of C99's Annex G; arctanh
// uses the formulas of Kahan's "Branch Cuts for Complex Elementary Functions".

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

bool has_infinity_$T($T a) {
    return isinf(a.x) || isinf(a.y);
}

$T on_unit_circle_$T($S angle) {
#ifdef CLARRAY_POCL
    // Its scalar sin and cos are slow. Three parts of pi / 2 reduce a moderate angle well enough.
    if (angle != 0 && fabs(angle) < 1000) {
        const $S last_part = $BITS == 32 ? -1.7151245e-15f : -1.4973849048591698e-33;
        const $S n = rint(angle * (2 / $PI)), most = fma(-n, $PI / 2, angle);
        const $S second = -n * ($PI_REST / 2), z = most + second;
        const $S rest = lost_in_sum_$S(most, second, z) + fma(-n, $PI_REST / 2, -second);
        const $S sine = z + fma(z, taylor_excess_$S(-z * z, 1), rest - n * last_part);
        const $S cosine = 1 + fma(-z, rest, taylor_excess_$S(-z * z, 0));
        const $T turned = (int)n & 1 ? ($T)(-sine, cosine) : ($T)(cosine, sine);
        return (int)n & 2 ? -turned : turned;
    }
#endif
    return ($T)(cos(angle), sin(angle));
}

// Both parts times exp(x + rest) * 2^doublings, which alone may overflow.
$T scale_by_exp_$T($T factor, $S x, $S rest, int doublings) {
    return ($T)(times_exp_$S(factor.x, x, rest, doublings),
                times_exp_$S(factor.y, x, rest, doublings));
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
    const $S root = sqrt_$S((fabs(b.x) + hypot(b.x, b.y)) / 2) / scale;
    const $S other = divide_$S(a.y, 2 * root);
    return a.x >= 0 ? ($T)(root, other) : ($T)(fabs(other), copysign(root, a.y));
}

$T exp_$T($T a) {
    if (a.y == 0) return ($T)(exp_$S(a.x), a.y);
    if (isinf(a.x) && !isfinite(a.y)) return a.x < 0 ? ($T)(0, 0) : ($T)(a.x, NAN);
    return scale_by_exp_$T(on_unit_circle_$T(a.y), a.x, 0, 0);
}

$T exp2_$T($T a) {
    if (a.y == 0) return ($T)(exp2(a.x), a.y);
    if (!isfinite(a.y)) return exp_$T(a);
    const $S angle = a.y * $LN2, rest = fma(a.y, $LN2, -angle) + a.y * $LN2_REST;
    const $T most = on_unit_circle_$T(angle);
    const $T turned = fma(most, ($T)cos(rest), times_i_$T(most) * sin(rest));
    return ($T)(times_exp2_$S(turned.x, a.x, 0), times_exp2_$S(turned.y, a.x, 0));
}

$T expm1_$T($T a) {
    if (a.y == 0) return ($T)(a.x == 0 ? 0 : expm1(a.x), a.y);
    const $T whole = exp_$T(a);
    const $S sine = sin(a.y), cosine = cos(a.y);
    if (!(a.x < 20 && cosine > 0.5f)) return ($T)(whole.x - 1, whole.y);
    const $S growth = expm1(a.x), versine = sine * sine / (1 + cosine);
    return ($T)(growth - fma(growth, versine, versine), whole.y);
}

$S log_abs_$T($T a) {
    if (has_nan_$T(a)) return has_infinity_$T(a) ? INFINITY : NAN;
    const $S large = fmax(fabs(a.x), fabs(a.y)), small = fmin(fabs(a.x), fabs(a.y));
    if (large > $MAX / 4) return log(hypot(large / 2, small / 2)) + $LN2;
    if (large < $MIN) return log(hypot(large * 0x1p60f, small * 0x1p60f)) - 60 * $LN2;
    if (large > 0x1p50f || large < 0x1p-50f) return log(hypot(large, small));
    const $S square = fma(large, large, small * small);
    return (square < 0.25f || square > 4 ? log(square) : log1p(plus_squares_$S(-1, a.x, a.y))) / 2;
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
    const $S excess = plus_squares_$S(2 * a.x, a.x, a.y);  // of |1 + a|^2 over 1
    const $S real = excess > -0.75f && excess < $MAX ? log1p(excess) / 2
                                                     : log_abs_$T(($T)(1 + a.x, a.y));
    return ($T)(real, atan2(a.y, 1 + a.x));
}

// By multiplication, which keeps small whole powers exact where they can be.
$T whole_power_$T($T a, int exponent) {
    $T result = ($T)(1, 0);
    for (; exponent != 0; exponent >>= 1) {
        if (exponent & 1) result = multiply_$T(result, a);
        a = multiply_$T(a, a);
    }
    return result;
}

// The parts that are infinite as 1, if there are any; otherwise those that are numbers.
$T direction_$T($T a) {
    if (has_infinity_$T(a)) return copysign(($T)(isinf(a.x) ? 1 : 0, isinf(a.y) ? 1 : 0), a);
    return ($T)(isnan(a.x) ? 0 : a.x, isnan(a.y) ? 0 : a.y);
}

$T power_$T($T a, $T b) {
    if (b.x == 0 && b.y == 0) return ($T)(1, 0);
    if (a.x == 0 && a.y == 0) return b.x > 0 ? ($T)(0, 0) : ($T)(NAN, NAN);
    if (b.y == 0 && fabs(b.x) < 100 && b.x == trunc(b.x)) {
        if (b.x == 1) return a;
        if (b.x == 2) return multiply_$T(a, a);
        if (b.x == 3) return multiply_$T(a, multiply_$T(a, a));
        const $T whole = whole_power_$T(a, fabs(b.x));
        if (b.x > 0) return whole;
        const bool overflowed = !isfinite(whole.x - whole.y) && !has_infinity_$T(a);
        if (!overflowed) return divide_$T(($T)(1, 0), whole);
    }
    const $T logarithm = log_$T(a);
    $T product = multiply_$T(b, logarithm);
    // In C, a product with an infinity is infinite even where both of its parts come out as NaN.
    if (isnan(product.x) && isnan(product.y) && (has_infinity_$T(b) || has_infinity_$T(logarithm)))
        product = multiply_$T(direction_$T(b), direction_$T(logarithm)) * INFINITY;
    return exp_$T(product);
}

// (factor.x * cosh(x), factor.y * sinh(x)) for |x| up to 1.
$T near_hyperbola_$T($T factor, $S x) {
    const $T first = ($T)(factor.x, factor.y * x);
    return fma(first, ($T)(taylor_excess_$S(x * x, 0), taylor_excess_$S(x * x, 1)), first);
}

// The same for other x, without the common factor exp(|x|) / 2.
$T far_hyperbola_$T($T factor, $S x) {
    const $T first = ($T)(factor.x, x < 0 ? -factor.y : factor.y);
    return fma(first, ($T)(1, -1) * exp(-2 * fabs(x)), first);
}

$T hyperbola_$T($T factor, $S x) {
    if (fabs(x) <= 1) return near_hyperbola_$T(factor, x);
    // Scaling up first keeps the bits of a subnormal factor.
    return scale_by_exp_$T(far_hyperbola_$T(factor * 0x1p60f, x), fabs(x), 0, -61);
}

$T sinh_$T($T a) {
    if (a.y == 0) return ($T)(sinh_$S(a.x), a.y);
    if (!isfinite(a.y)) return ($T)(a.x == 0 || isinf(a.x) ? a.x : NAN, NAN);
    return hyperbola_$T(on_unit_circle_$T(a.y).yx, a.x).yx;
}

$T cosh_$T($T a) {
    if (a.y == 0) return ($T)(cosh_$S(a.x), isnan(a.x) ? a.y : copysign(($S)0, a.x) * a.y);
    if (!isfinite(a.y)) return ($T)(isinf(a.x) ? INFINITY : NAN, a.x == 0 ? 0 : NAN);
    return hyperbola_$T(on_unit_circle_$T(a.y), a.x);
}

// (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y)
$T tanh_$T($T a) {
    if (a.y == 0) return ($T)(tanh(a.x), a.y);
    if (isinf(a.x)) return ($T)(copysign(($S)1, a.x), copysign(($S)0, a.y));
    if (!isfinite(a.y)) return ($T)(a.x == 0 ? a.x : NAN, NAN);
    const $S sine = sin(a.y), cosine = cos(a.y), x = fabs(a.x);
    if (x <= 0.75f) {
        const $S sinh_x = fma(a.x, taylor_excess_$S(x * x, 1), a.x);
        // Near 1, the cosine's square is known better from the sine.
        const $S below = fabs(sine) < 0.6f ? 1 + (sinh_x - sine) * (sinh_x + sine)
                                           : fma(cosine, cosine, sinh_x * sinh_x);
        return ($T)(fma(sinh_x, taylor_excess_$S(x * x, 0), sinh_x), sine * cosine) / below;
    }
    // The same in terms of t = exp(-2x), with both sides of the fraction multiplied by 4t.
    const $S t = exp(-2 * x), cos_2y = (cosine - sine) * (cosine + sine);
    const $S below = fma(t, 2 * cos_2y + t, ($S)1);
    return ($T)(copysign(1 - 2 * t * (cos_2y + t) / below, a.x),
                times_exp_$S(sine * cosine / below, -2 * x, 0, 2));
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

// A step of iterative refinement takes out the division's own error.
$T refined_quotient_$T($T a, $T b) {
    const $T first = divide_$T(a, b);
    const $T residue = fma(($T)-first.x, b, a) - first.y * times_i_$T(b);
    return first + divide_$T(residue, b);
}

$T sinc_$T($T a) {
    if (a.y == 0) return ($T)(sinc_$S(a.x), isfinite(a.x) ? 0 : NAN);
    if (!isfinite(a.x) || !isfinite(a.y)) return ($T)(NAN, NAN);
    if (fabs(a.x) + fabs(a.y) < $EPSILON) return ($T)(1, -($PI * $PI / 3) * a.x * a.y);
    const $T circle = ($T)(sin_pi_$S(a.x, 0), sin_pi_$S(a.x, 1));
    // Scaled, so that the product with pi cannot overflow.
    const $T below = ($T)(times_pi_$S(a.x / 256), times_pi_$S(a.y / 256));
    const $S y = times_pi_$S(a.y);
    if (fabs(y) <= 1) return refined_quotient_$T(near_hyperbola_$T(circle, y), below) / 256;
    const $S rest = fma(fabs(a.y), $PI, -fabs(y)) + fabs(a.y) * $PI_REST;
    const $T factor = refined_quotient_$T(far_hyperbola_$T(circle, y), below);
    return scale_by_exp_$T(factor, fabs(y), rest, -9);
}

// (cos u cosh v, |v|), where a = sin(u + iv), so that a.x = sin u cosh v. The square root of
// |a|^2 - 1 + 2i |a.y| is |sinh v| + i cos u.
$T arcsin_parts_$T($T a) {
    const $T root = sqrt_$T(($T)(plus_squares_$S(-1, a.x, a.y), 2 * fabs(a.y)));
    return ($T)(root.y * sqrt(fma(root.x, root.x, ($S)1)), asinh(root.x));
}

$T arcsin_$T($T a) {
    if (is_large_$T(a)) return ($T)(atan2(a.x, fabs(a.y)), copysign(log_abs_$T(a) + $LN2, a.y));
    if (a.x == 0) return ($T)(a.x, asinh(a.y));
    const $T parts = arcsin_parts_$T(a);
    return ($T)(atan2(a.x, parts.x), copysign(parts.y, a.y));
}

$T arccos_$T($T a) {
    if (is_large_$T(a)) return ($T)(atan2(fabs(a.y), a.x), -copysign(log_abs_$T(a) + $LN2, a.y));
    if (a.x == 0) return ($T)($PI / 2, -asinh(a.y));
    const $T parts = arcsin_parts_$T(a);
    return ($T)(atan2(parts.x, a.x), -copysign(parts.y, a.y));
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
    if (has_infinity_$T(a)) return ($T)(copysign(($S)0, a.x), quarter_turn);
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
