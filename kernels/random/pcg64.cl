// NumPy's PCG64 stream of uniform values, bit for bit. Each work-item jumps to its own place in it.

#include "random/bits.cl"

// 128 bits, with the low half in x.
typedef ulong2 Wide;

// a * b + c, modulo 2^128.
INLINE Wide multiply_add(Wide a, Wide b, Wide c) {
    const ulong low = a.x * b.x + c.x;
    return (Wide)(low, high_product(a.x, b.x) + a.x * b.y + a.y * b.x + c.y + (low < c.x));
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
    return folded >> turn | folded << (-turn & 63);
}

// Of `count` draws, a work-item takes every `step`-th within `reach` of its own first one.
// `first` is the state of the first draw, and the leap is the map that takes `step` steps.
// A draw makes two float32. If `lead` is 1, they come after the `spare` half of an earlier draw.
kernel void pcg64_uniform(global T *out, long out_offset, long size,
                          long count, long spacing, long step, long reach,
                          const T shift, const T scale, const Wide first,
                          const Wide multiplier, const Wide increment,
                          const Wide leap_multiplier, const Wide leap_increment,
                          long lead, long spare) {
    out += out_offset;
    const long start = get_global_id(0) * spacing, end = min(count, start + reach);
    Wide state = jump(first, multiplier, increment, start);
#if DRAWN_BITS == 32
    if (lead && get_global_id(0) == 0) out[0] = shift + scale * unit_of_32(spare);
#endif
    for (long i = start; i < end; i += step) {
        const ulong bits = output(state);
#if DRAWN_BITS == 32
        const long at = lead + 2 * i;
        out[at] = shift + scale * unit_of_32(bits);
        if (at + 1 < size) out[at + 1] = shift + scale * unit_of_32(bits >> 32);
#else
        out[i] = shift + scale * unit_of_64(bits);
#endif
        state = multiply_add(leap_multiplier, state, leap_increment);
    }
}
