// Distributions that reject nothing: one block of Philox's bits gives 16 bytes of values.

#include "random/reals.cl"

// This mirrors Plain in clarray/_routines/random/kernels.py.
enum { UNIFORM, NORMAL, EXPONENTIAL };

#if REAL_BITS == 32
#define LANES 4
typedef float4 Block;
#else
#define LANES 2
typedef double2 Block;
#endif

INLINE Block block_of(uint4 bits, int kind) {
#if REAL_BITS == 32
    if (kind == UNIFORM)
        return (Block)(unit_of_32(bits.x), unit_of_32(bits.y), unit_of_32(bits.z),
                       unit_of_32(bits.w));
    const Block u = (Block)(positive_unit(bits.x), positive_unit(bits.y), positive_unit(bits.z),
                            positive_unit(bits.w));
    if (kind == NORMAL) return (Block)(normal_pair(u.xy), normal_pair(u.zw));
    return (Block)(exponential_of(u.x), exponential_of(u.y), exponential_of(u.z),
                   exponential_of(u.w));
#else
    const ulong first = joined(bits.xy), second = joined(bits.zw);
    if (kind == UNIFORM) return (Block)(unit_of_64(first), unit_of_64(second));
    const Block u = (Block)(positive_unit(first), positive_unit(second));
    return kind == NORMAL ? normal_pair(u) : (Block)(exponential_of(u.x), exponential_of(u.y));
#endif
}

// `out` is a whole new array, so its blocks are aligned.
kernel void random_plain(global REAL *out, long out_offset, const Share share, const uint4 key,
                         long size, long kind, const REAL shift, const REAL scale) {
    FOR_EACH_DRAW(i) {
        Stream stream = stream_of(key, i);
        const Block block = shift + scale * block_of(next_bits(&stream), kind);
        const long at = i * LANES;
        if (at + LANES <= size) {
            ((global Block *)out)[i] = block;
        } else {
            out[at] = block.x;
#if LANES == 4
            if (at + 1 < size) out[at + 1] = block.y;
            if (at + 2 < size) out[at + 2] = block.z;
#endif
        }
    }
}
