// Uniform, exponential and normal values of the type T, which has T_BITS, from random bits.
// The logarithm and the sine have no special cases here, so they are far cheaper than builtins.

#include "random/philox.cl"

#if T_BITS == 32
typedef float2 Pair;
typedef uint Bits;
typedef int SignedBits;
#define AS_REAL(x) as_float(x)
#define AS_BITS(x) as_uint(x)
#define SQRT_HALF M_SQRT1_2_F
#define LN2 M_LN2_F
#define HALF_PI M_PI_2_F
#define FRACTION_BITS 23
#define LOG_TERMS 5
#define CIRCLE_TERMS 5
#define LAST_FACTORIAL 362880  // of 2 * CIRCLE_TERMS - 1
#else
typedef double2 Pair;
typedef ulong Bits;
typedef long SignedBits;
#define AS_REAL(x) as_double(x)
#define AS_BITS(x) as_ulong(x)
#define SQRT_HALF M_SQRT1_2
#define LN2 M_LN2
#define HALF_PI M_PI_2
#define FRACTION_BITS 52
#define LOG_TERMS 10
#define CIRCLE_TERMS 8
#define LAST_FACTORIAL 1307674368000
#endif

// Uniform in (0, 1], so that it has a logarithm. Near zero, all the bits count.
INLINE T positive_unit(Bits bits) {
    const T half_step = (T)0.25f / ((Bits)1 << (T_BITS - 1));
    return fma((T)bits, 2 * half_step, half_step);
}

// -factor * log(u) for a u from positive_unit, by the series of atanh.
INLINE T minus_log(T u, int factor) {
    // u is m * 2^power, with m between the square roots of 1/2 and 2.
    const int power = (SignedBits)(AS_BITS(u) - AS_BITS(SQRT_HALF)) >> FRACTION_BITS;
    const T m = AS_REAL(AS_BITS(u) - ((Bits)power << FRACTION_BITS));
    const T s = (1 - m) / (1 + m), square = s * s;
    T sum = (T)(2 * factor) / (2 * LOG_TERMS - 1);
    #pragma unroll
    for (int k = LOG_TERMS - 2; k >= 0; k--)
        sum = fma(sum, square, (T)(2 * factor) / (2 * k + 1));
    return fma(s, sum, -power * (factor * LN2));
}

// A uniform point on the unit circle. The lowest bits give an angle within an eighth of a turn, and
// the two highest mirror the point into the other quarters.
INLINE Pair on_circle(Bits bits) {
    const Bits sign = (Bits)1 << (T_BITS - 1), fraction = ((Bits)1 << FRACTION_BITS) - 1;
    const T one_to_two = AS_REAL(AS_BITS((T)1) | (bits & fraction) | 1);
    const T x = fma(one_to_two, HALF_PI, -HALF_PI * 3 / 2), square = -x * x;
    long factorial = LAST_FACTORIAL;
    T sine = 1 / (T)factorial, cosine = (2 * CIRCLE_TERMS - 1) / (T)factorial;
    #pragma unroll
    for (int k = CIRCLE_TERMS - 2; k >= 0; k--) {
        factorial /= (2 * k + 3) * (2 * k + 2);
        sine = fma(sine, square, 1 / (T)factorial);
        cosine = fma(cosine, square, (2 * k + 1) / (T)factorial);
    }
    // By masks, since a CPU would mispredict a branch half of the time.
    const Bits a = AS_BITS(cosine) ^ (bits & sign), b = AS_BITS(sine * x);
    const Bits swap = (a ^ b) & ((SignedBits)(bits << 1) >> (T_BITS - 1));
    return (Pair)(AS_REAL(a ^ swap), AS_REAL(b ^ swap));
}

// Box and Muller's two normal values.
INLINE Pair normal_pair(Bits radius, Bits angle) {
    return sqrt(minus_log(positive_unit(radius), 2)) * on_circle(angle);
}

// One block of a stream, as two words of Bits.
#if T_BITS == 32
#define FIRST_WORD(block) (block).x
#define SECOND_WORD(block) (block).y
#else
#define FIRST_WORD(block) joined((block).xy)
#define SECOND_WORD(block) joined((block).zw)
#endif

INLINE Pair next_pair(Stream *stream) {
    const uint4 block = next_bits(stream);
    return (Pair)(positive_unit(FIRST_WORD(block)), positive_unit(SECOND_WORD(block)));
}

INLINE T next_normal(Stream *stream) {
    const uint4 block = next_bits(stream);
    return normal_pair(FIRST_WORD(block), SECOND_WORD(block)).x;
}
