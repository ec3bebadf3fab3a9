// Integers of type T from `low` to `low + width`, both included, in wrapping arithmetic.

#include "random/philox.cl"

kernel void random_integers(global T *out, long out_offset, const Share share, const uint4 key,
                            PARAMETER(ulong, low), PARAMETER(ulong, width)) {
    FOR_EACH_DRAW {
        Stream stream = stream_of(key, DRAW);
        const uint4 bits = next_bits(&stream);
        const ulong upper = joined(bits.xy), lower = joined(bits.zw);
        const ulong choices = VALUE(width) + 1;
        // The whole part of a 128-bit fraction times `choices`. No value's probability is off by
        // more than 2^-64 of itself, so nothing needs to be rejected.
        const ulong middle = upper * choices;
        const ulong carry = middle + high_product(lower, choices) < middle;
        const ulong chosen = choices ? high_product(upper, choices) + carry : upper;
        out[out_offset + DRAW] = VALUE(low) + chosen;
    }
}
