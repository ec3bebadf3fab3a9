// A pass over lines of any length up to CAPACITY, with one build for each precision.
// A team of work-items takes a line through Stockham's stages, between two halves of local memory.

#define OPTIONS pass.options
#include "fft/butterflies.cl"
#include "fft/lines.cl"

// The stage's inputs are the transforms of length `span`; `roots` are those of unity of `length`.
INLINE void stage_of_four(local const T *from, local T *to, global const T *restrict roots,
                          uint length, uint span, uint member, uint team) {
    const uint count = length / 4, root_step = count / span;
    for (uint j = member; j < count; j += team) {
        const uint phase = j & (span - 1);  // the fours come first
        T v[4];
        #pragma unroll
        for (uint r = 0; r < 4; r++) {
            v[r] = from[j + r * count];
            if (r && phase) v[r] = times(v[r], roots[r * phase * root_step]);
        }
        butterfly4(v);
        #pragma unroll
        for (uint r = 0; r < 4; r++) to[(j - phase) * 4 + phase + r * span] = v[r];
    }
}

// Any radix: each output is a plain sum, with the twiddle and the butterfly's root as one factor.
INLINE void stage_of_sums(local const T *from, local T *to, global const T *restrict roots,
                          uint length, uint span, uint radix, uint member, uint team) {
    const uint count = length / radix, root_step = count / span;
    for (uint output = member; output < length; output += team) {
        const uint block = output / (span * radix), frequency = output % (span * radix);
        const uint j = block * span + frequency % span, step = frequency * root_step;
        T sum = from[j];
        for (uint r = 1, power = step; r < radix; r++) {
            const T term = from[j + r * count];
            sum += step ? times(term, roots[power]) : term;
            power += step;
            if (power >= length) power -= length;
        }
        to[output] = sum;
    }
}

// `radices` holds one in each byte, from the lowest.
kernel void fft_generic(PASS_PARAMETERS, const uint length, const uint team, const ulong radices) {
    local T halves[2 * CAPACITY];
    const uint slot = get_local_id(0) / team, member = get_local_id(0) % team;
    const Line line = locate(pass, get_global_id(0) / team, length);
    uint here = slot * length;

    for (uint r = member; r < length; r += team) halves[here + r] = LOAD(line, r);
    uint span = 1;
    // One barrier serves the load and every stage: PoCL 5's compiler crashes on two.
    for (ulong left = radices;; left >>= 8) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!left) break;
        const uint radix = left & 255, there = here ^ CAPACITY;
        if (radix == 4)
            stage_of_four(halves + here, halves + there, roots, length, span, member, team);
        else
            stage_of_sums(halves + here, halves + there, roots, length, span, radix, member, team);
        here = there;
        span *= radix;
    }
    for (uint r = member; r < length; r += team) STORE(line, r, halves[here + r]);
}
