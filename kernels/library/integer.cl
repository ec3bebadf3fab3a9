// Integer functions with NumPy's answers where OpenCL's are undefined. $U is the unsigned type of
// the same size, $WIDE an unsigned type that C does not promote, and $SIGNED is 1 or 0.

$T floor_divide_$T($T a, $T b) {
    if (b == 0) return 0;
    if ($SIGNED && b == ($T)-1) return -($WIDE)a;
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

$T fmod_$T($T a, $T b) {
    return b == 0 || ($SIGNED && b == ($T)-1) ? 0 : a % b;
}

$T remainder_$T($T a, $T b) {
    const $T rest = fmod_$T(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

$T reciprocal_$T($T a) {
    return a == 1 || ($SIGNED && a == ($T)-1) ? a : 0;
}

// A negative exponent is refused before the kernel runs.
$T power_$T($T a, $T b) {
    $WIDE result = 1, base = a;
    for ($U exponent = b; exponent != 0; exponent >>= 1) {
        if (exponent & 1) result *= base;
        base *= base;
    }
    return result;
}

$T gcd_$T($T a, $T b) {
    $U x = abs(a), y = abs(b);
    while (y != 0) {
        const $U rest = x % y;
        x = y;
        y = rest;
    }
    return x;
}

$T lcm_$T($T a, $T b) {
    const $U common = gcd_$T(a, b);
    return common == 0 ? 0 : ($WIDE)(abs(a) / common) * abs(b);
}

$T sign_$T($T a) {
    return max(min(a, ($T)1), ($T)-$SIGNED);
}

// OpenCL wraps the count of a shift; in NumPy every bit falls out.
$T left_shift_$T($T a, $T b) {
    return as_$U(b) < ($U)$BITS ? as_$T(($U)(as_$U(a) << as_$U(b))) : ($T)0;
}

$T right_shift_$T($T a, $T b) {
    return as_$U(b) < ($U)$BITS ? ($T)(a >> b) : (a < ($T)0 ? ($T)-1 : ($T)0);
}

// The sign of a - b by value, where b is a 64-bit integer of the other signedness.
int compare_$T($T a, ulong b) {
    if ($SIGNED ? a < 0 : (long)b < 0) return $SIGNED ? -1 : 1;
    return (($U)a > b) - (($U)a < b);
}
