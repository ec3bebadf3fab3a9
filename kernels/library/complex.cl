// Complex arithmetic and order. $T is cfloat or cdouble, and $S is the type of its parts.

$T multiply_$T($T a, $T b) {
    return ($T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Smith's algorithm, which avoids the overflow of |b|^2.
$T divide_$T($T a, $T b) {
    if (fabs(b.x) >= fabs(b.y)) {
        if (b.x == 0) return a / fabs(b.x);
        const $S ratio = b.y / b.x, scale = 1 / (b.x + b.y * ratio);
        return ($T)(a.x + a.y * ratio, a.y - a.x * ratio) * scale;
    }
    const $S ratio = b.x / b.y, scale = 1 / (b.y + b.x * ratio);
    return ($T)(a.x * ratio + a.y, a.y * ratio - a.x) * scale;
}

$T reciprocal_$T($T a) {
    if (fabs(a.x) >= fabs(a.y)) {
        const $S ratio = a.y / a.x;
        return ($T)(1, -ratio) / (a.x + a.y * ratio);
    }
    const $S ratio = a.x / a.y;
    return ($T)(ratio, -1) / (a.x * ratio + a.y);
}

$T sign_$T($T a) {
    const $S size = hypot(a.x, a.y);
    if (isnan(size) || (isinf(a.x) && isinf(a.y))) return ($T)(NAN, NAN);
    if (isinf(a.x)) return ($T)(copysign(($S)1, a.x), 0);
    if (isinf(a.y)) return ($T)(0, copysign(($S)1, a.y));
    if (isinf(size)) return a / 2 / hypot(a.x / 2, a.y / 2);
    return size == 0 ? ($T)(0, 0) : a / size;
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
