// A total for the sum of squared deviations from the mean, in one pass and in float64.
//
// It sums the deviations from a centre, and their squares. Any centre gives the same outcome, but
// one far from the mean would cancel. The mean of at least half of the elements is near enough to
// lose under two bits, so the centre moves to the mean whenever the count has doubled.

typedef struct {
    $T count, centre, sum, squares;
} $Total;

static inline $Total empty_$name(void) {
    return ($Total){($T)0, ($T)0, ($T)0, ($T)0};
}

static inline $Total centred_$name($Total total, $T centre) {
    const $T step = centre - total.centre, sum = total.sum - total.count * step;
    return ($Total){total.count, centre, sum, total.squares - step * (total.sum + sum)};
}

static inline $Total merge_$name($Total a, $Total b) {
    const $T count = a.count + b.count;
    const $T centre = a.centre + (b.centre - a.centre) * (b.count / max(count, ($T)1));
    a = centred_$name(a, centre);
    b = centred_$name(b, centre);
    return ($Total){count, centre, a.sum + b.sum, a.squares + b.squares};
}

static inline $Total append_$name($Total total, $T value, int live) {
    const ulong count = as_ulong(total.count$first_lane);
    if (count << 12 == 0) {
        // With no bit in its fraction the count is 0 or a power of two, which is easy to invert.
        const double inverse = as_double(2 * as_ulong(1.0) - count);
        total = centred_$name(total, count == 0 ? value : total.centre + total.sum * inverse);
    }
    $T deviation = value - total.centre, added = 1;
#if $WIDTH > 1
    if (live < $WIDTH) {
        const $I exists = convert_$I($lanes < (char)live);
        deviation = exists ? deviation : ($T)0;
        added = exists ? added : ($T)0;
    }
#endif
    total.count += added;
    total.sum += deviation;
    total.squares += deviation * deviation;
    return total;
}

// The sum tells elements that are not finite, which give NaN, from squares that overflowed.
static inline $T outcome_$name($Total total) {
    const $T outcome = max(total.squares - total.sum * divide_$T(total.sum, total.count), ($T)0);
    return !isfinite(total.sum) ? ($T)NAN : isfinite(total.squares) ? outcome : ($T)INFINITY;
}
