// Real functions with NumPy's treatment of NaN, infinities and signed zeros. $T may be a vector
// of $S unless the operation table applies the function per lane.

$T maximum_$T($T a, $T b) {
    return a > b || a != a ? a : b;
}

$T minimum_$T($T a, $T b) {
    return a < b || a != a ? a : b;
}

$T fmax_$T($T a, $T b) {
    return a >= b || b != b ? a : b;
}

$T fmin_$T($T a, $T b) {
    return a <= b || b != b ? a : b;
}

$T sign_$T($T a) {
    return a > 0 ? ($T)1 : a < 0 ? ($T)-1 : a == 0 ? ($T)0 : a;
}

$T heaviside_$T($T a, $T at_zero) {
    return a > 0 ? ($T)1 : a < 0 ? ($T)0 : a == 0 ? at_zero : a;
}

// Correctly rounded on every device; see `adaptations/exact_division.cl`.
$T divide_$T($T a, $T b) {
#if defined(CLARRAY_EXACT_DIVISION) && $BITS == 32
    #pragma unroll
    for (int k = 0; k < $WIDTH; k++) (($S *)&a)[k] = exact_quotient((($S *)&a)[k], (($S *)&b)[k]);
    return a;
#else
    return a / b;
#endif
}

$T sqrt_$T($T a) {
#if defined(CLARRAY_EXACT_DIVISION) && $BITS == 32
    #pragma unroll
    for (int k = 0; k < $WIDTH; k++) (($S *)&a)[k] = exact_root((($S *)&a)[k]);
    return a;
#else
    return sqrt(a);
#endif
}

$T remainder_$T($T a, $T b) {
    const $T rest = fmod(a, b);
    if (rest == 0) return copysign(($T)0, b);
    return b != 0 && (b < 0) != (rest < 0) ? rest + b : rest;
}

// Python's algorithm: floor(a / b) would be wrong where the quotient rounds up to an integer.
$T floor_divide_$T($T a, $T b) {
    if (b == 0) return a / b;
    const $T rest = fmod(a, b);
    $T quotient = divide_$T(a - rest, b);
    if (rest != 0 && (b < 0) != (rest < 0)) quotient -= 1;
    if (quotient == 0) return copysign(($T)0, a / b);
    const $T whole = floor(quotient);
    return quotient - whole > 0.5f ? whole + 1 : whole;
}

// exp would magnify the rounding of the gap between a and b by the gap's size.
$T logaddexp_$T($T a, $T b) {
    const $T high = a > b ? a : b, low = a > b ? b : a, gap = low - high;
    const $T ratio = times_exp_$T(($T)1, gap, lost_in_sum_$T(low, -high, gap), 0);
    return a == b ? a + $LN2 : high + log1p(ratio);
}

$T logaddexp2_$T($T a, $T b) {
    const $T high = a > b ? a : b, low = a > b ? b : a, gap = low - high;
    const $T ratio = times_exp2_$T(($T)1, gap, lost_in_sum_$T(low, -high, gap));
    return a == b ? a + 1 : fma(log1p(ratio), ($T)$LOG2E, high);
}

// PoCL's double exp, sinh and cosh give infinity or NaN for their last finite values. So from 709
// on they are taken one lower, and multiplied by e.
$T lowered_$T($T x) {
#if defined(CLARRAY_POCL) && $BITS == 64
    return x > 709 ? (x > 711 ? ($T)INFINITY : x - 1) : x;
#else
    return x;
#endif
}

$T raised_$T($T value, $T x) {
#if defined(CLARRAY_POCL) && $BITS == 64
    return x > 709 ? value * M_E : value;
#else
    return value;
#endif
}

$T exp_$T($T a) {
    return raised_$T(exp(lowered_$T(a)), a);
}

$T sinh_$T($T a) {
    return copysign(raised_$T(sinh(lowered_$T(fabs(a))), fabs(a)), a);
}

$T cosh_$T($T a) {
    return raised_$T(cosh(lowered_$T(fabs(a))), fabs(a));
}

// PoCL's vector sin, cos and tan are wrong in the small lanes when another lane is huge. So the
// huge lanes, which are rare, get a call of their own.
$I is_huge_$T($T a) {
    return fabs(a) >= ($S)0x1p23f;
}

bool has_huge_lane_$T($T a) {
#if defined(CLARRAY_POCL) && $WIDTH > 1
    return any(is_huge_$T(a));
#else
    return false;
#endif
}

$T sin_$T($T a) {
    if (has_huge_lane_$T(a)) return is_huge_$T(a) ? sin(a) : sin(is_huge_$T(a) ? ($T)0 : a);
    return sin(a);
}

$T cos_$T($T a) {
    if (has_huge_lane_$T(a)) return is_huge_$T(a) ? cos(a) : cos(is_huge_$T(a) ? ($T)0 : a);
    return cos(a);
}

$T tan_$T($T a) {
    if (has_huge_lane_$T(a)) return is_huge_$T(a) ? tan(a) : tan(is_huge_$T(a) ? ($T)0 : a);
    return tan(a);
}

$T sinc_$T($T a) {
    const $T x = fabs(a), sine = sin_pi_$T(x, 0);
    return x < $EPSILON ? ($T)1 : sine == 0 ? ($T)0 : sine / times_pi_$T(x);
}

$T fraction_$T($T a) {
    return copysign(isinf(a) ? ($T)0 : a - trunc(a), a);
}

int exponent_$T($T a) {
    return a != 0 && isfinite(a) ? ilogb(a) + 1 : 0;
}

$T mantissa_$T($T a) {
    return ldexp_$T(a, -exponent_$T(a));
}

$T ldexp_$T($T a, long exponent) {
    return ldexp(a, (int)max(min(exponent, 4096L), -4096L));
}

$T spacing_$T($T a) {
    return isinf(a) ? NAN : nextafter(a, a < 0 ? ($T)-INFINITY : ($T)INFINITY) - a;
}

$T half_nextafter_$T($T a, $T b) {
    if (isnan(a) || isnan(b)) return NAN;
    if (a == b) return b;
    if (a == 0) return copysign(0x1p-24f, b);
    return from_half_$T(to_half_$T(a) + ((a < b) == (a > 0) ? 1 : -1));
}

// For float16, NumPy measures towards +inf on both sides of zero.
$T half_spacing_$T($T a) {
    return isinf(a) ? NAN : half_nextafter_$T(a, INFINITY) - a;
}

// float16 lies in memory as its bits, since few devices can compute with it. PoCL's own conversions
// are calls, and go wrong on private memory in a kernel with barriers.
ushort$N to_half_$T($T a) {
#ifdef CLARRAY_POCL
    // Adding a power of two whose last place is float16's makes the hardware round to even.
    const $T size = fabs(a) < 65536 ? fabs(a) : ($T)65536;
    const $T binade = fmax(as_$T(as_$I(size) & as_$I(($T)INFINITY)), ($T)0x1p-14f);
    const $T shifter = binade * (0x1p-10f / $EPSILON);
    const float$N rounded = convert_float$N(size + shifter - shifter);
    const int$N magnitude = rounded < 0x1p-14f ? convert_int$N(fmin(rounded, (float$N)1) * 0x1p24f)
                                               : (as_int$N(rounded) >> 13) - (112 << 10);
    const float$N single = convert_float$N(a);
    const int$N sign = as_int$N(single) >> 16 & 0x8000;
    return convert_ushort$N(sign | (single != single ? (int$N)0x7e00 : magnitude));
#else
    ushort$N bits;
    vstore_half$N(a, 0, (private half *)&bits);
    // NVIDIA's conversions drop the sign of a NaN.
    return bits | convert_ushort$N(as_$I(a) >> ($BITS - 16) & 0x8000);
#endif
}

$T from_half_$T(ushort$N bits) {
#ifdef CLARRAY_POCL
    const int$N wide = convert_int$N(bits), magnitude = wide & 0x7fff;
    const int$N bias = magnitude >= 0x7c00 ? (int$N)(224 << 23) : (int$N)(112 << 23);
    const $T size = magnitude < 0x400 ? convert_$T(magnitude) * 0x1p-24f
                                      : as_$T((magnitude << 13) + bias);
    return (wide & 0x8000) != 0 ? -size : size;
#else
    const $T value = vload_half$N(0, (private const half *)&bits);
    return as_$T(as_uint$N(value) | convert_uint$N(bits) >> 15 << 31);
#endif
}

// Out of range, x86 gives the most negative integer, and so do we on every device.
int$N to_int_$T($T a) {
    return convert_int$N(fabs(a) < ($S)0x1p31f ? a : ($T)-0x1p31f);
}

long$N to_long_$T($T a) {
    return convert_long$N(fabs(a) < ($S)0x1p63f ? a : ($T)-0x1p63f);
}

ulong$N to_ulong_$T($T a) {
    const $T top = a >= ($S)0x1p63f ? ($T)0x1p63f : ($T)0;
    return as_ulong$N(to_long_$T(a - top)) + as_ulong$N(to_long_$T(top));
}
