// Uniform and normal values of the type REAL, which has REAL_BITS, from Philox's bits.

#include "random/philox.cl"

#if REAL_BITS == 32
typedef float2 Pair;
#else
typedef double2 Pair;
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

// Box and Muller's two normal values from two uniform ones.
INLINE Pair normal_pair(Pair uniform) {
    return sqrt(-2 * log(uniform.x)) * (Pair)(cospi(2 * uniform.y), sinpi(2 * uniform.y));
}
