// NumPy's PCG64 stream of uniform values, bit for bit. Each work-item jumps to its own place in it.

#include "random/share.cl"

// 128 bits, with the low half in x.
typedef ulong2 Wide;

// a * b + c, modulo 2^128.
INLINE Wide multiply_add(Wide a, Wide b, Wide c) {
#ifdef CLARRAY_NVIDIA
    ulong low, high;
    asm("{ .reg .u64 t; mad.lo.cc.u64 t, %2, %3, %4; madc.hi.u64 %1, %2, %3, %5; mov.u64 %0, t; }"
        : "=l"(low), "=l"(high) : "l"(a.x), "l"(b.x), "l"(c.x), "l"(c.y));
#else
    const ulong low = a.x * b.x + c.x, high = high_product(a.x, b.x) + c.y + (low < c.x);
#endif
    return (Wide)(low, high + a.x * b.y + a.y * b.x);
}

// The state `steps` further on. Squaring the map x -> multiplier * x + increment doubles its reach.
INLINE Wide jump(Wide state, Wide multiplier, Wide increment, long steps) {
    for (; steps; steps >>= 1) {
        if (steps & 1) state = multiply_add(multiplier, state, increment);
        increment = multiply_add(multiplier, increment, increment);
        multiplier = multiply_add(multiplier, multiplier, (Wide)0);
    }
    return state;
}

INLINE ulong output(Wide state) {
    const ulong folded = state.x ^ state.y;
    const uint turn = state.y >> 58;
#ifdef CLARRAY_NVIDIA
    const uint lower = turn & 32 ? folded >> 32 : folded, upper = turn & 32 ? folded : folded >> 32;
    uint low, high;
    asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(low) : "r"(lower), "r"(upper), "r"(turn));
    asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(high) : "r"(upper), "r"(lower), "r"(turn));
    return (ulong)high << 32 | low;
#else
    return folded >> turn | folded << (-turn & 63);
#endif
}

// `first` is the state of the first draw, and the leap is the map that takes GROUP steps.
// A draw makes two float32. If `lead` is 1, they come after the `spare` half of an earlier draw.
kernel void pcg64_uniform(global T *out, long out_offset, long size, const Share share,
                          const T shift, const T scale, const Wide first,
                          const Wide multiplier, const Wide increment,
                          const Wide leap_multiplier, const Wide leap_increment,
                          long lead, long spare) {
    out += out_offset;
    Wide state = jump(first, multiplier, increment, RUN_START + get_local_id(0));
#if T_BITS == 32
    if (lead && get_global_id(0) == 0) out[0] = shift + scale * unit_of_32(spare);
#endif
    #pragma unroll 4
    FOR_EACH_DRAW {
        const ulong bits = output(state);
#if T_BITS == 32
        const long at = lead + 2 * DRAW;
        out[at] = shift + scale * unit_of_32(bits);
        if (at + 1 < size) out[at + 1] = shift + scale * unit_of_32(bits >> 32);
#else
        out[DRAW] = shift + scale * unit_of_64(bits);
#endif
        state = multiply_add(leap_multiplier, state, leap_increment);
    }
}
