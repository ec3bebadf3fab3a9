// How `count` draws are shared out: interleaved on a GPU, in runs on a CPU.

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    long count, spacing, step, reach;
} Share;

#define FIRST_DRAW ((long)get_global_id(0) * share.spacing)
#define FOR_EACH_DRAW(i) \
    for (long i = FIRST_DRAW, end = min(share.count, i + share.reach); i < end; i += share.step)

// A distribution's parameter: one value, or a dense array with one for each draw.
#define PARAMETER(type, name) \
    global const type *name, long name##_offset, long name##_varies, type name##_value
#define AT(name, i) (name##_varies ? name[name##_offset + i] : name##_value)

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
#endif
