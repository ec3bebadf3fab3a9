// What all random kernels share. Each work-group takes a `run` of the `count` draws.

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    long count, run;
} Share;

// The loop counts in 32 bits, since these kernels are bound by integer arithmetic.
#define RUN_START ((long)get_group_id(0) * share.run)
#define DRAW (RUN_START + nth)
#define FOR_EACH_DRAW \
    for (uint nth = get_local_id(0), end = min(share.count - RUN_START, share.run); nth < end; \
         nth += GROUP)

// A distribution's parameter: one value, or a dense array with one for each draw.
#define PARAMETER(type, name) \
    global const type *name, long name##_offset, long name##_varies, type name##_value
#define VALUE(name) (name##_varies ? name[name##_offset + DRAW] : name##_value)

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
