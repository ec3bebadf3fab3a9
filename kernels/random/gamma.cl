// The gamma and beta distributions.

#include "random/reals.cl"

// Marsaglia and Tsang (2000), for a shape of at least 1. A NaN passes the squeeze, and comes out.
INLINE T large_gamma(Stream *stream, T shape) {
    const T d = shape - (T)1 / 3, c = 1 / sqrt(9 * d);
    for (;;) {
        const T x = next_normal(stream), u = next_pair(stream).x;
        const T root = 1 + c * x, v = root * root * root, square = x * x;
        if (root <= 0) continue;
        if (u < 1 - (T)0.0331f * square * square) return d * v;
        if (-minus_log(u, 1) < square / 2 + d * (1 - v + log(v))) return d * v;
    }
}

// A gamma value is x * exp(y / shape). Below a shape of 1 the second factor may underflow.
INLINE Pair gamma_parts(Stream *stream, T shape) {
    const T x = large_gamma(stream, shape < 1 ? shape + 1 : shape);
    return (Pair)(x, shape < 1 ? -minus_log(next_pair(stream).x, 1) : 0);
}

kernel void random_gamma(global T *out, long out_offset, const Share share, const uint4 key,
                         PARAMETER(T, shapes), PARAMETER(T, scales)) {
    FOR_EACH_DRAW {
        Stream stream = stream_of(key, DRAW);
        const T shape = VALUE(shapes);
        const Pair parts = gamma_parts(&stream, shape);
        const T value = shape < 1 ? parts.x * exp(parts.y / shape) : parts.x;
        out[out_offset + DRAW] = VALUE(scales) * (shape == 0 ? 0 : value);
    }
}

// X / (X + Y) of two gamma values, through their ratio, which survives when both underflow.
kernel void random_beta(global T *out, long out_offset, const Share share, const uint4 key,
                        PARAMETER(T, firsts), PARAMETER(T, seconds)) {
    FOR_EACH_DRAW {
        Stream stream = stream_of(key, DRAW);
        const T a = VALUE(firsts), b = VALUE(seconds), least = fmin(a, b);
        const Pair x = gamma_parts(&stream, a), y = gamma_parts(&stream, b);
        T ratio = y.x / x.x;
        if (least < 1) ratio *= exp((y.y * (least / b) - x.y * (least / a)) / least);
        out[out_offset + DRAW] = 1 / (1 + ratio);
    }
}
