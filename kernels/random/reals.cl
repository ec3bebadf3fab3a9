// Uniform and normal values of the type REAL, which has REAL_BITS, from Philox's bits.

#include "random/philox.cl"

#if REAL_BITS == 32
typedef float2 Pair;
#define SERIES_TERMS 5
#define LN2 M_LN2_F
#define HALF_PI M_PI_2_F
#else
typedef double2 Pair;
#define SERIES_TERMS 10
#define LN2 M_LN2
#define HALF_PI M_PI_2
#endif

// Uniform in (0, 1], so that it has a logarithm. A float32 keeps all 32 bits near zero.
#if REAL_BITS == 32
INLINE float positive_unit(uint bits) {
    return fma((float)bits, 0x1p-32f, 0x1p-33f);
}
#else
INLINE double positive_unit(ulong bits) {
    return unit_of_64(bits) + 0x1p-53;
}
#endif

INLINE Pair next_pair(Stream *stream) {
    const uint4 bits = next_bits(stream);
#if REAL_BITS == 32
    return (Pair)(positive_unit(bits.x), positive_unit(bits.y));
#else
    return (Pair)(positive_unit(joined(bits.xy)), positive_unit(joined(bits.zw)));
#endif
}

// The next two have no special cases to handle, which makes them much quicker than PoCL's builtins.

// -log(u) for a u in (0, 1] that is not subnormal, from the series of atanh.
INLINE REAL exponential_of(REAL u) {
    // u is m * 2^power, with m between the square roots of 1/2 and 2.
#if REAL_BITS == 32
    const int power = (as_int(u) - as_int(M_SQRT1_2_F)) >> 23;
    const float m = as_float(as_int(u) - power * (1 << 23));
#else
    const int power = (as_long(u) - as_long(M_SQRT1_2)) >> 52;
    const double m = as_double(as_long(u) - power * (1L << 52));
#endif
    const REAL s = (1 - m) / (1 + m), square = s * s;
    REAL sum = 0;
    #pragma unroll
    for (int k = SERIES_TERMS - 1; k >= 0; k--) sum = fma(sum, square, (REAL)2 / (2 * k + 1));
    return fma(s, sum, -power * LN2);
}

// The cosine and the sine of 2 pi u, from their series within an eighth of a turn.
INLINE Pair on_circle(REAL u) {
    const REAL nearest = rint(4 * u), x = (4 * u - nearest) * HALF_PI, square = -x * x;
    REAL cosine = 0, sine = 0;
    long factorial = SERIES_TERMS == 5 ? 362880 : 121645100408832000;  // of 2 * SERIES_TERMS - 1
    #pragma unroll
    for (int k = SERIES_TERMS - 1; k > 0; k--) {
        sine = fma(sine, square, 1 / (REAL)factorial);
        cosine = fma(cosine, square, (2 * k + 1) / (REAL)factorial);
        factorial /= (2 * k + 1) * 2 * k;
    }
    const Pair point = (Pair)(fma(cosine, square, (REAL)1), fma(sine * square, x, x));
    // Quarter turns as arithmetic: a CPU would mispredict a branch half of the time.
    const int quarters = nearest, odd = quarters & 1, sign = 1 - (quarters & 2);
    const REAL along = sign - odd * sign, across = odd * sign;
    return fma((Pair)along, point, across * (Pair)(-point.y, point.x));
}

// Box and Muller's two normal values from two uniform ones.
INLINE Pair normal_pair(Pair uniform) {
    return sqrt(2 * exponential_of(uniform.x)) * on_circle(uniform.y);
}
