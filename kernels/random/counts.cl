// The Poisson and binomial distributions: by inversion for a small mean, and otherwise by
// Hormann's transformed rejection with squeeze (PTRS and BTRS, 1993). T is double.

#include "random/reals.cl"

#define SMALL_MEAN 10

// The first probability is `chance`, and the k-th is the one before times (a - b * (k - 1)) / k.
INLINE long by_inversion(Stream *stream, double chance, double a, double b, double most) {
    for (;;) {
        double u = next_pair(stream).x, p = chance;
        for (int k = 0; k <= most && p > 0; k++) {
            if (u <= p) return k;
            u -= p;
            p *= (a - b * k) / (k + 1);
        }
        // Rounding left the probabilities' sum below u.
    }
}

// The logarithm of Poisson's probability, in a form whose large terms do not cancel.
static double log_poisson(double k, double mean) {
    if (k < 16) return k * log(mean) - mean - lgamma(k + 1);
    const double excess = k - mean, r = 1 / k;
    const double stirling = r * (1.0 / 12 - r * r * (1.0 / 360 - r * r / 1260));
    return excess - k * log1p(excess / mean) - log(2 * M_PI * k) / 2 - stirling;
}

INLINE long poisson(Stream *stream, double mean) {
    if (mean < SMALL_MEAN) return by_inversion(stream, exp(-mean), mean, 0, INFINITY);
    const double b = 0.931 + 2.53 * sqrt(mean), a = -0.059 + 0.02483 * b;
    const double squeeze = 0.9277 - 3.6224 / (b - 2), height = 1.1239 + 1.1328 / (b - 3.4);
    for (;;) {
        const Pair pair = next_pair(stream);
        const double u = pair.x - 0.5, v = pair.y, margin = 0.5 - fabs(u);
        const double k = floor((2 * a / margin + b) * u + mean + 0.43);
        if (margin >= 0.07 && v <= squeeze) return k;
        if (k < 0 || (margin < 0.013 && v > margin)) continue;
        if (log(v * height / (a / (margin * margin) + b)) <= log_poisson(k, mean)) return k;
    }
}

// Up to a constant: successes and failures are Poisson counts that add up to n.
INLINE double log_binomial(double k, double n, double p) {
    return log_poisson(k, n * p) + log_poisson(n - k, n - n * p);
}

// For p up to 1/2.
INLINE long binomial(Stream *stream, double n, double p) {
    const double mean = n * p, odds = p / (1 - p);
    if (mean < SMALL_MEAN) return by_inversion(stream, exp(n * log1p(-p)), n * odds, odds, n);
    const double deviation = sqrt(mean * (1 - p)), mode = floor((n + 1) * p);
    const double b = 1.15 + 2.53 * deviation, a = -0.0873 + 0.0248 * b + 0.01 * p;
    const double squeeze = 0.92 - 4.2 / b, height = (2.83 + 5.1 / b) * deviation;
    for (;;) {
        const Pair pair = next_pair(stream);
        const double u = pair.x - 0.5, v = pair.y, margin = 0.5 - fabs(u);
        const double k = floor((2 * a / margin + b) * u + mean + 0.5);
        if (k < 0 || k > n) continue;
        if (margin >= 0.07 && v <= squeeze) return k;
        const double bound = log_binomial(k, n, p) - log_binomial(mode, n, p);
        if (log(v * height / (a / (margin * margin) + b)) <= bound) return k;
    }
}

kernel void random_poisson(global long *out, long out_offset, const Share share, const uint4 key,
                           PARAMETER(double, means)) {
    FOR_EACH_DRAW {
        Stream stream = stream_of(key, DRAW);
        out[out_offset + DRAW] = poisson(&stream, VALUE(means));
    }
}

kernel void random_binomial(global long *out, long out_offset, const Share share, const uint4 key,
                            PARAMETER(long, trials), PARAMETER(double, chances)) {
    FOR_EACH_DRAW {
        Stream stream = stream_of(key, DRAW);
        const long n = VALUE(trials);
        const double p = VALUE(chances);
        const long rarer = binomial(&stream, n, fmin(p, 1 - p));
        out[out_offset + DRAW] = p > 0.5 ? n - rarer : rarer;
    }
}
