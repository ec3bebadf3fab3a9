// Correctly rounded float division and square root, for devices whose own are a few ULP off. Their
// result serves as an estimate, which a remainder in integers corrects. Denormals count in full.
#define CLARRAY_EXACT_DIVISION

// significand * 2^(exponent - 23), with a significand of exactly 24 bits.
typedef struct {
    int significand, exponent;
} unpacked_t;

static inline bool has_significand(float x) {
    const int bits = as_int(x) & 0x7fffffff;
    return bits != 0 && bits < 0x7f800000;
}

// Beside a zero, an infinity or a NaN, only the sign of any other number matters.
static inline float sign_or_special(float x) {
    return has_significand(x) ? copysign(1.0f, x) : x;
}

static inline unpacked_t unpacked_magnitude(float x) {
    const int bits = as_int(x) & 0x7fffffff, field = bits >> 23;
    const int shift = field ? 0 : clz(bits) - 8;
    const unpacked_t parts = {(bits << shift & 0x7fffff) | 0x800000, max(field, 1) - 127 - shift};
    return parts;
}

// The bits of the float nearest to x * 2^(exponent - 24). x has 25 bits before its point, and is
// less than one away from the whole number `near`, on the side that the sign of `rest` tells.
static inline int nearest_float(int near, int rest, int exponent) {
    if (exponent > 127) return 0x7f800000;
    const int whole = near - (rest < 0), dropped = clamp(-125 - exponent, 1, 26);
    const int kept = whole >> dropped, beyond_half = whole - (kept << dropped) - (1 << (dropped - 1));
    const bool rounds_up = beyond_half > 0 || (beyond_half == 0 && (rest != 0 || kept % 2));
    return (max(exponent + 126, 0) << 23) + kept + rounds_up;
}

// The products below wrap around, but each remainder is small enough to come out right.
static inline float exact_quotient(float a, float b) {
    if (!has_significand(a) || !has_significand(b)) return sign_or_special(a) / sign_or_special(b);
    const unpacked_t above = unpacked_magnitude(a), below = unpacked_magnitude(b);
    const int is_smaller = above.significand < below.significand;
    const uint dividend = above.significand << is_smaller, divisor = below.significand;
    const uint estimate = (float)dividend / divisor * 0x1p24f;
    const int error = rint((float)as_int((dividend << 24) - estimate * divisor) / divisor);
    const uint near = estimate + error;
    const int rest = as_int((dividend << 24) - near * divisor);
    const int size = nearest_float(near, rest, above.exponent - below.exponent - is_smaller);
    return as_float(size | ((as_int(a) ^ as_int(b)) & INT_MIN));
}

static inline float exact_root(float a) {
    if (!has_significand(a) || as_int(a) < 0) return sqrt(sign_or_special(a));
    const unpacked_t parts = unpacked_magnitude(a);
    const uint square = parts.significand << (parts.exponent & 1);
    const uint estimate = sqrt(square * 0x1p25f);
    const int error = rint((float)as_int((square << 25) - estimate * estimate) / (2 * estimate));
    const uint near = estimate + error;
    const int rest = as_int((square << 25) - near * near);
    return as_float(nearest_float(near, rest, parts.exponent >> 1));
}

