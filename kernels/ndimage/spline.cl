// B-splines of an ORDER from 0 to 3, in the type W.

// Returns the index of the first of the ORDER + 1 samples that count at `position`.
static inline W spline_weights(W position, W *weights) {
    const W knot = floor(ORDER % 2 ? position : position + (W)0.5f);
    const W t = position - knot, u = 1 - t;
#if ORDER == 1
    weights[0] = u;
#elif ORDER == 2
    weights[0] = (W)0.5f * ((W)0.5f - t) * ((W)0.5f - t);
    weights[1] = (W)0.75f - t * t;
#elif ORDER == 3
    weights[0] = u * u * u / 6;
    weights[1] = (t * t * (t - 2) * 3 + 4) / 6;
    weights[2] = (u * u * (u - 2) * 3 + 4) / 6;
#endif
    weights[ORDER] = 1;
    #pragma unroll
    for (int k = 0; k < ORDER; k++) weights[ORDER] -= weights[k];
    return knot - ORDER / 2;
}
