// What both generators need.

#define INLINE static inline __attribute__((always_inline))

INLINE ulong high_product(ulong a, ulong b) {
#if defined(CLARRAY_POCL) && defined(__SIZEOF_INT128__)
    return (unsigned __int128)a * b >> 64;  // PoCL's mul_hi is a call, and works in 32-bit parts
#else
    return mul_hi(a, b);
#endif
}

// Uniform in [0, 1), from the highest bits.
INLINE float unit_of_32(uint bits) {
    return (bits >> 8) * 0x1p-24f;
}

#ifdef CLARRAY_FLOAT64
INLINE double unit_of_64(ulong bits) {
    return (long)(bits >> 11) * 0x1p-53;
}
#else
// That double as a float, which must not round up to 1.
INLINE float unit_of_64(ulong bits) {
    return fmin((long)(bits >> 11) * 0x1p-53f, 0x1.fffffep-1f);
}
#endif
