// Distributions that reject nothing: one block of Philox's bits gives 16 bytes of values.

#include "random/reals.cl"

enum { UNIFORM, NORMAL, EXPONENTIAL };

#if T_BITS == 32
#define LANES 4
#define UNIT(bits) unit_of_32(bits)
typedef float4 Block;
#else
#define LANES 2
#define UNIT(bits) unit_of_64(bits)
typedef double2 Block;
#endif

INLINE Pair pair_of(Bits first, Bits second, int kind) {
    if (kind == UNIFORM) return (Pair)(UNIT(first), UNIT(second));
    if (kind == NORMAL) return normal_pair(first, second);
    return (Pair)(minus_log(positive_unit(first), 1), minus_log(positive_unit(second), 1));
}

INLINE Block block_at(uint4 key, long index, int kind, T shift, T scale) {
    Stream stream = stream_of(key, index);
    const uint4 bits = next_bits(&stream);
#if T_BITS == 32
    const Pair low = pair_of(bits.x, bits.y, kind), high = pair_of(bits.z, bits.w, kind);
    const Block block = (Block)(low.x, low.y, high.x, high.y);
#else
    const Block block = pair_of(joined(bits.xy), joined(bits.zw), kind);
#endif
    return fma(block, (Block)scale, (Block)shift);
}

// `out` is a whole new array, so its blocks are aligned. The draws are its whole blocks.
INLINE void fill(global T *out, Share share, uint4 key, long size, int kind, T shift, T scale) {
    #pragma unroll 1
    FOR_EACH_DRAW ((global Block *)out)[DRAW] = block_at(key, DRAW, kind, shift, scale);
    const long done = share.count * LANES;
    if (get_global_id(0) == 0 && done < size) {
        const Block last = block_at(key, share.count, kind, shift, scale);
        out[done] = last.x;
#if LANES == 4
        if (done + 1 < size) out[done + 1] = last.y;
        if (done + 2 < size) out[done + 2] = last.z;
#endif
    }
}

#define PLAIN_PARAMETERS \
    global T *out, long out_offset, Share share, uint4 key, long size, T shift, T scale

kernel void random_uniform(PLAIN_PARAMETERS) {
    fill(out, share, key, size, UNIFORM, shift, scale);
}

kernel void random_normal(PLAIN_PARAMETERS) {
    fill(out, share, key, size, NORMAL, shift, scale);
}

kernel void random_exponential(PLAIN_PARAMETERS) {
    fill(out, share, key, size, EXPONENTIAL, shift, scale);
}
